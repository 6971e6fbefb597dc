#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

void buffer_grow(Buffer *buffer, size_t more)
{
    size_t capacity = MAX(buffer->size + more, MAX(2 * buffer->capacity, FIRST_CAPACITY));
    buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity, 1);
    buffer->capacity = capacity;
}

void put_bytes(Buffer *buffer, Bytes bytes)
{
    if (bytes.size == 0)
        return;
    buffer_reserve(buffer, bytes.size);
    memcpy(buffer->data + buffer->size, bytes.data, bytes.size);
    buffer->size += bytes.size;
}

void put_sized(Buffer *buffer, Bytes bytes)
{
    put_uleb(buffer, bytes.size);
    put_bytes(buffer, bytes);
}

void put_little_endian(Buffer *buffer, uint64_t value, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        put_byte(buffer, (uint8_t)(value >> 8 * i));
}

void put_text(Buffer *buffer, const char *text)
{
    put_bytes(buffer, bytes_of(text));
}

void put_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    buffer_reserve(buffer, size + 1);
    va_start(arguments, format);
    (void)vsnprintf((char *)buffer->data + buffer->size, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}
