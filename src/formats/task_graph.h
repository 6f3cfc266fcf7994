/* A workflow of plain tasks as a file states it, before it is checked and made into jobs. */
#ifndef FORMATS_TASK_GRAPH_H
#define FORMATS_TASK_GRAPH_H

#include "formats/formats.h"

/* Run times and sizes are NaN where the file is silent. */
typedef struct {
    const char *id;
    int line;
    double runtime_s;
} GraphTask;

typedef enum { FILE_UNUSED = 0, FILE_READ = 1, FILE_WRITTEN = 2 } FileAccess;

typedef struct {
    const char *name;
    double bytes;
    int access; /* FileAccess bits */
    int task;
} GraphFile;

typedef struct {
    const char *parent, *child;
    int line;
} GraphLink;

typedef struct {
    const char *name; /* NULL: the workflow is named after its file */
    Origin origin;
    GArray *tasks; /* GraphTask */
    GArray *files; /* GraphFile, one for each mention */
    GArray *links; /* GraphLink */
    GStringChunk *strings;
} TaskGraph;

TaskGraph task_graph_open(const Source *source);
void task_graph_close(TaskGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TaskGraph, task_graph_close)

/* These copy their strings, and take them in any order. A pointer lasts until the next addition of
 * its kind. */
void task_graph_set_name(TaskGraph *graph, const char *name);
GraphTask *task_graph_add_task(TaskGraph *graph, const char *id, int line);
/* The access is the last task's. A mention without a size takes the file's first stated one. */
GraphFile *task_graph_add_file(TaskGraph *graph, const char *name, int access);
bool task_graph_add_link(TaskGraph *graph, const char *parent, const char *child, int line,
                         GError **error);

/* Adds the graph as one workflow, with a job for each task. */
bool task_graph_import(const TaskGraph *graph, const Import *into, GError **error);

#endif
