/* Folders. After a failure, errno says why. */
#ifndef FRAMETAIL_OS_DIRECTORY_H
#define FRAMETAIL_OS_DIRECTORY_H

#include "base/lists.h"

/* `number` changes when another file takes the name; it is 0 where the system does not say. */
typedef void directory_visitor(void *context, const char *name, uint64_t number);

/* Call a function for each name but "." and "..", in any order. */
bool directory_visit(const char *path, directory_visitor *visit, void *context);
/* Add the paths of a folder's entries in the order of their names, with "run9" before "run10". */
bool directory_list(const char *path, struct strings *paths);
/* Add the paths that match a pattern with "*" in it. */
void directory_match(const char *pattern, struct strings *paths);
bool directory_is_readable(const char *path);

/* Make one that only this user can read. */
bool directory_make(const char *path);
/* Make one with the permissions that new folders usually get. */
bool directory_make_usual(const char *path);
/* Make a folder and those above it with one of these two, as far as they are missing. After a
 * failure, `failed` is the one that could not be made. */
bool directory_make_path(const char *path, bool (*make)(const char *path), char failed[PATH_SIZE]);
/* Add this user's temporary folders that no other user can write to. One may have to be made. */
void directory_list_private(bool may_make, struct strings *paths);

struct directory_use {
    intptr_t handle;
};

/* Keep it in use, for as long as this process or any that it starts is alive. False on failure. */
bool directory_keep_in_use(const char *path, struct directory_use *use);
/* End this process's use before that. */
void directory_end_use(struct directory_use use);
/* Whether a process that is alive keeps it in use. */
bool directory_is_in_use(const char *path);
/* Remove one that is empty. */
bool directory_remove(const char *path);

/* What this user may still write on a folder's disk; UINT64_MAX if that is not known. */
uint64_t directory_free_bytes(const char *path);
/* The folder at which that disk is mounted, or its drive. */
void directory_disk_of(const char *path, char disk[PATH_SIZE]);

/* A descriptor that becomes readable when a file in the folder is closed after writing; or -1. */
int directory_watch_closing(const char *path);
/* Whether that has happened since the last call. */
bool directory_has_closed_files(int fd);

#endif
