/* A recorded job while it is read, in whatever order its file tells of tasks and attempts. */
#ifndef FORMATS_JOB_DRAFT_H
#define FORMATS_JOB_DRAFT_H

#include "formats/records.h"
#include "model/history.h"

typedef struct {
    RecordedAttempt recorded;
    int task; /* in JobDraft.tasks */
} DraftAttempt;

typedef struct {
    History *history;
    RecordedJob job;
    GArray *tasks;    /* RecordedTask */
    GArray *attempts; /* DraftAttempt */
} JobDraft;

JobDraft job_draft_open(History *history);
void job_draft_close(JobDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobDraft, job_draft_close)

/* What is not set in them counts as not recorded. The pointers last until the next addition. */
RecordedTask *job_draft_add_task(JobDraft *draft, const char *id, RecordedKind kind);
RecordedAttempt *job_draft_add_attempt(JobDraft *draft, int task);
/* To the task that was added last. */
void job_draft_add_split_host(JobDraft *draft, int host);
/* Fails once the history has too many tasks or attempts. */
bool job_draft_check_size(const JobDraft *draft, const Record *at, GError **error);

/* Moves the job, which must have an id, into the History, and starts the next. */
bool job_draft_commit(JobDraft *draft, GError **error);

/* Each gives "not recorded" for NULL, and for -1. */
const char *job_draft_text(const JobDraft *draft, const char *text);
double job_draft_time(const JobDraft *draft, const Record *object, const char *key);

#endif
