#include "support/file.h"

#include "support/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, MOST_LINKS = 40, MOST_NAME_TRIES = 1000 };

/* What the arena has to undo if the work on a file stops half way. */
typedef struct OpenFile {
    Arena *arena;
    const char *path;
    const char *name, *verb; /* for messages */
    int descriptor;
    const char *temporary, *target; /* of a replacement that is not yet in place */
} OpenFile;

static void abandon(void *argument)
{
    OpenFile *file = argument;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary)
        unlink(file->temporary);
}

static OpenFile *track(Arena *arena, const char *verb, const char *stream, const char *path)
{
    OpenFile *file = NEW(arena, OpenFile);
    *file =
        (OpenFile){arena, path, is_standard_stream(path) ? stream : path, verb, .descriptor = -1};
    arena_defer(arena, abandon, file);
    return file;
}

static void require(const OpenFile *file, bool succeeded)
{
    if (!succeeded)
        fail(file->arena->context, FAIL_SYSTEM, "%s: cannot %s: %s", file->name, file->verb,
             errno == EISDIR ? "it is a folder, not a file" : strerror(errno));
}

static void close_file(OpenFile *file)
{
    int descriptor = file->descriptor;
    file->descriptor = -1;
    require(file, close(descriptor) == 0);
}

static void check_size(const OpenFile *file, size_t size, size_t limit)
{
    if (size > limit)
        fail(file->arena->context, FAIL_LIMIT, "%s: the file is larger than the limit of %zu bytes",
             file->name, limit);
}

Bytes read_file(Arena *arena, const char *path, size_t limit)
{
    OpenFile *file = track(arena, "read", "standard input", path);
    file->descriptor = is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status = {0};
    require(file, file->descriptor >= 0 && fstat(file->descriptor, &status) == 0);
    check_size(file, (size_t)status.st_size, limit);

    Buffer content = {.arena = arena};
    buffer_reserve(&content, (size_t)status.st_size + READ_STEP);
    for (ssize_t count = -1; count != 0;) {
        buffer_reserve(&content, READ_STEP);
        count =
            read(file->descriptor, content.data + content.size, content.capacity - content.size);
        require(file, count >= 0 || errno == EINTR);
        content.size += (size_t)MAX(count, 0);
        check_size(file, content.size, limit);
    }
    close_file(file);
    return buffer_bytes(&content);
}

static void write_and_close(OpenFile *file, Bytes bytes)
{
    require(file, file->descriptor >= 0);
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(file->descriptor, bytes.data + done, bytes.size - done);
        require(file, count >= 0 || errno == EINTR);
        done += (size_t)MAX(count, 0);
    }
    close_file(file);
}

/* `name` in the folder that holds `path`. */
static const char *beside(Arena *arena, const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return arena_format(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

/* Unlike `realpath`, this also follows a link to a file that does not exist yet. */
static const char *follow_links(Arena *arena, const char *path)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char *link = NEW_ARRAY(arena, char, PATH_MAX + 1);
        if (readlink(path, link, PATH_MAX) < 0)
            break;
        path = link[0] == '/' ? link : beside(arena, path, link);
    }
    return path;
}

/* The folder's identity and the name in it, or null for what cannot be replaced. */
static const char *folder_entry(Arena *arena, const char *path)
{
    struct stat status;
    if (is_standard_stream(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return NULL;
    path = follow_links(arena, path);
    if (stat(beside(arena, path, "."), &status) != 0)
        return NULL;
    const char *slash = strrchr(path, '/');
    return arena_format(arena, "%ju/%ju/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        slash ? slash + 1 : path);
}

bool is_same_file(Arena *arena, const char *a, const char *b)
{
    const char *first = folder_entry(arena, a), *second = folder_entry(arena, b);
    return first && second && strcmp(first, second) == 0;
}

/* `mkstemp` would not give a new file the permissions that the umask asks for. */
static void create_temporary(OpenFile *file)
{
    for (int i = 0; !file->temporary; i++) {
        const char *name = arena_format(file->arena, ".wopt-%ld-%d", (long)getpid(), i);
        const char *path = beside(file->arena, file->target, name);
        file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
        require(file, file->descriptor >= 0 || (errno == EEXIST && i < MOST_NAME_TRIES));
        file->temporary = file->descriptor >= 0 ? path : NULL;
    }
}

static bool is_standard_output(const struct stat *status)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == status->st_dev
           && output.st_ino == status->st_ino;
}

static void open_for_writing(OpenFile *file)
{
    struct stat status = {0};
    bool exists = stat(file->path, &status) == 0;
    bool is_missing = !exists && errno == ENOENT;
    if (is_standard_stream(file->path) || (exists && is_standard_output(&status))) {
        file->descriptor = dup(STDOUT_FILENO);
    } else if (is_missing || (exists && S_ISREG(status.st_mode))) {
        file->target = follow_links(file->arena, file->path);
        create_temporary(file);
        /* Some file systems have no permissions to keep, so a refusal is no error. */
        if (exists)
            fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    } else {
        file->descriptor = open(file->path, O_WRONLY);
    }
}

void write_files(Arena *arena, const FileContent *files, size_t count)
{
    OpenFile **opened = NEW_ARRAY(arena, OpenFile *, count);
    for (size_t i = 0; i < count; i++) {
        opened[i] = track(arena, "write", "standard output", files[i].path);
        open_for_writing(opened[i]);
        write_and_close(opened[i], files[i].bytes);
    }
    for (size_t i = 0; i < count; i++) {
        OpenFile *file = opened[i];
        require(file, !file->temporary || rename(file->temporary, file->target) == 0);
        file->temporary = NULL;
    }
}
