/* Finding the process that writes a log, even in a container where the log has another path. */
#ifndef FRAMETAIL_SOURCES_PROBE_WRITER_H
#define FRAMETAIL_SOURCES_PROBE_WRITER_H

#include "core/frame.h"
#include "os/file.h"

#define WRITERS_MAX 64

struct writer {
    int32_t pid;
    int32_t fd;
    int64_t writes; /* of all kinds, so far; -1 if unknown */
};

struct writers {
    struct writer items[WRITERS_MAX];
    size_t count;
};

/* Every process but wineserver that has the file open for writing. A child may have inherited it.
 */
struct writers writers_find(struct file_id log);
/* The one that has written most since they were found; NULL if none has written. */
const struct writer *writers_busiest(const struct writers *writers);
/* Its `writes` as they are now. */
int64_t writer_count_writes(int32_t pid);
/* Whether a program of this name writes down the frames of another. */
bool writer_is_go_between(const char *name);
bool writer_has_open(struct writer writer, struct file_id log);
/* Whether it has loaded OpenGL or Vulkan. */
bool writer_can_draw(int32_t pid);
/* As the Vulkan layer and MangoHud name a program: by its file, or under Wine by its first word.
 * The name stays if that cannot be read. */
void writer_name_program(int32_t pid, char name[NAME_SIZE]);
/* Whether a process that has the log open has loaded frametail's Vulkan layer. */
bool writer_has_layer(const char *log_path);
/* Name the program that draws into a log. False, and the name stays, if that is not known. */
bool writer_find_name(const char *log_path, char name[NAME_SIZE]);

#endif
