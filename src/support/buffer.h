/* A growing run of bytes in an arena, and the LEB128 numbers that WebAssembly is made of. */
#ifndef WOPT_SUPPORT_BUFFER_H
#define WOPT_SUPPORT_BUFFER_H

#include "support/arena.h"

enum { LEB_MAX_SIZE = 10 };

static inline uint32_t uleb_size(uint64_t value)
{
    return (uint32_t)(70 - __builtin_clzll(value | 1)) / 7;
}

static inline uint32_t sleb_size(int64_t value)
{
    return (uint32_t)(70 - __builtin_clrsbll(value)) / 7;
}

/* Starts out as `(Buffer){.arena = arena}`. */
typedef struct Buffer {
    Arena *arena;
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);

static inline void buffer_reserve(Buffer *buffer, size_t more)
{
    if (UNLIKELY(more > buffer->capacity - buffer->size))
        buffer_grow(buffer, more);
}

static inline void put_byte(Buffer *buffer, uint8_t byte)
{
    buffer_reserve(buffer, 1);
    buffer->data[buffer->size++] = byte;
}

static inline void put_uleb(Buffer *buffer, uint64_t value)
{
    buffer_reserve(buffer, LEB_MAX_SIZE);
    uint8_t *at = buffer->data + buffer->size;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    buffer->size = (size_t)(at - buffer->data);
}

static inline void put_sleb(Buffer *buffer, int64_t value)
{
    buffer_reserve(buffer, LEB_MAX_SIZE);
    uint8_t *at = buffer->data + buffer->size;
    for (; value < -64 || value > 63; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)(value & 0x7f);
    buffer->size = (size_t)(at - buffer->data);
}

void put_bytes(Buffer *buffer, Bytes bytes);
void put_sized(Buffer *buffer, Bytes bytes); /* the length first */
void put_little_endian(Buffer *buffer, uint64_t value, uint32_t size);
void put_text(Buffer *buffer, const char *text);
void put_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

static inline Bytes buffer_bytes(const Buffer *buffer)
{
    return (Bytes){buffer->data, buffer->size};
}

/* The bytes with a zero after them, until more are put. */
static inline const char *buffer_text(Buffer *buffer)
{
    put_byte(buffer, '\0');
    buffer->size--;
    return (const char *)buffer->data;
}

#endif
