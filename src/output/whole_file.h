/* A file that appears whole or not at all, even if the program is interrupted. */
#ifndef OUTPUT_WHOLE_FILE_H
#define OUTPUT_WHOLE_FILE_H

#include "model/error.h"

/* Refuses a path that holds anything but a regular file, and that too unless forced. */
bool check_replaceable(const char *path, bool force, GError **error);

/* Checks the path as above. */
bool write_whole_file(const char *path, const char *text, bool force, GError **error);

#endif
