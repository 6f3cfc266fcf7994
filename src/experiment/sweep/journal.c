#include "experiment/sweep/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "sim/simulation.h"

#define PREFIX "runs-"
#define SUFFIX ".jsonl"

/* A later line replaces an earlier one only if its state is no lower. */
typedef enum { MISSING, OUTDATED, FAILED, SUCCEEDED, STATES } State;

typedef struct {
    char *path;
    off_t length; /* of the whole lines taken up */
} Page;

/* Entries stay on disk, since a large heap would slow every fork. */
typedef struct {
    State state;
    const Page *page;
    off_t offset;
} Mark;

struct Journal {
    const Plan *plan;
    char *folder;
    char program[DIGEST_LENGTH + 1];
    GHashTable *pages; /* by path */
    Mark *marks;       /* by run */
    int counts[STATES];
    Page *own;
    FILE *writing;
    const Page *open;
    FILE *reading;
    char *line;
    size_t line_room;
};

/* A scheduler that has been edited and rebuilt is as much a new input as an edited workload. */
static bool identify_program(Journal *journal, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) program = g_mapped_file_new(path, false, &cause);
    if (!program)
        return fail(error, FAULT_RUN, "cannot tell which build this is: %s", cause->message);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(program),
                      (gssize)g_mapped_file_get_length(program));
    g_autofree char *simgrid = simulation_simgrid_version();
    g_checksum_update(checksum, (const guchar *)simgrid, -1);
    g_strlcpy(journal->program, g_checksum_get_string(checksum), sizeof journal->program);
    return true;
}

static void free_page(void *page)
{
    g_free(((Page *)page)->path);
    g_free(page);
}

Journal *journal_new(const Plan *plan, const char *sweep_folder, const char *program,
                     GError **error)
{
    g_autoptr(Journal) journal = g_new(Journal, 1);
    *journal = (Journal){
        .plan = plan,
        .folder = g_build_filename(sweep_folder, JOURNAL_FOLDER, NULL),
        .pages = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_page),
        .marks = g_new0(Mark, plan->runs),
        .counts = {[MISSING] = (int)g_hash_table_size(plan->by_digest) * plan->design->seeds}};
    return identify_program(journal, program, error) ? g_steal_pointer(&journal) : NULL;
}

void journal_free(Journal *journal)
{
    if (!journal)
        return;
    g_clear_pointer(&journal->writing, fclose);
    g_clear_pointer(&journal->reading, fclose);
    free(journal->line);
    g_hash_table_unref(journal->pages);
    g_free(journal->marks);
    g_free(journal->folder);
    g_free(journal);
}

static Page *find_page(const Journal *journal, const char *path)
{
    Page *page = g_hash_table_lookup(journal->pages, path);
    if (!page) {
        page = g_memdup2(&(Page){g_strdup(path)}, sizeof *page);
        g_hash_table_insert(journal->pages, page->path, page);
    }
    return page;
}

static void set_mark(Journal *journal, int run, Mark mark)
{
    journal->counts[journal->marks[run].state]--;
    journal->counts[mark.state]++;
    journal->marks[run] = mark;
}

/* `entry` is NULL for a damaged line. */
static void take_up(Journal *journal, Page *page, json_t *entry, size_t length)
{
    Mark mark = {FAILED, page, page->length};
    page->length += (off_t)length;
    const char *program = NULL, *digest = NULL;
    json_int_t seed = 0;
    if (json_unpack(entry, "{ss ss sI}", "program", &program, "digest", &digest, "seed", &seed) !=
        0)
        return;
    const bool succeeded = json_is_object(json_object_get(entry, "summary"));
    if (g_str_equal(program, journal->program))
        mark.state = succeeded ? SUCCEEDED : FAILED;
    else
        mark.state = succeeded ? OUTDATED : MISSING;
    const int run = plan_find(journal->plan, digest, seed);
    if (run >= 0 && mark.state >= journal->marks[run].state)
        set_mark(journal, run, mark);
}

static bool fail_on_file(const char *verb, const char *path, GError **error)
{
    return fail(error, FAULT_RUN, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

static bool seek(Journal *journal, const Page *page, off_t offset, GError **error)
{
    if (journal->open != page) {
        g_clear_pointer(&journal->reading, fclose);
        journal->reading = fopen(page->path, "re");
        journal->open = journal->reading ? page : NULL;
    }
    return (journal->reading && fseeko(journal->reading, offset, SEEK_SET) == 0) ||
           fail_on_file("read", page->path, error);
}

/* The length of the next whole line, or 0. */
static size_t read_line(Journal *journal)
{
    const ssize_t length = getline(&journal->line, &journal->line_room, journal->reading);
    return length > 0 && journal->line[length - 1] == '\n' ? (size_t)length : 0;
}

static bool read_page(Journal *journal, const char *path, GError **error)
{
    Page *page = find_page(journal, path);
    journal->open = NULL; /* NFS shows other nodes' lines to those who open the file afresh */
    if (!seek(journal, page, page->length, error))
        return false;
    for (size_t length = 0; (length = read_line(journal)) > 0;) {
        g_autoptr(json_t) entry = json_loadb(journal->line, length, 0, NULL);
        take_up(journal, page, entry, length);
    }
    return true;
}

static bool remove_page(Journal *journal G_GNUC_UNUSED, const char *path, GError **error)
{
    return g_unlink(path) == 0 || fail_on_file("remove", path, error);
}

static bool visit_pages(Journal *journal, bool (*visit)(Journal *, const char *, GError **),
                        GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(journal->folder, 0, NULL); /* a dry run may find none */
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(journal->folder, name, NULL);
        if (g_str_has_prefix(name, PREFIX) && g_str_has_suffix(name, SUFFIX) &&
            !visit(journal, path, error))
            return false;
    }
    return true;
}

bool journal_refresh(Journal *journal, GError **error)
{
    return visit_pages(journal, read_page, error);
}

bool journal_erase(Journal *journal, GError **error)
{
    return visit_pages(journal, remove_page, error);
}

bool journal_resume(Journal *journal, GError **error)
{
    if (!journal_refresh(journal, error))
        return false;
    for (int run = 0; run < journal->plan->runs; run++)
        if (journal->marks[run].state == FAILED)
            set_mark(journal, run, (Mark){MISSING});
    return true;
}

Tally journal_tally(const Journal *journal)
{
    const int *counts = journal->counts;
    return (Tally){counts[MISSING] + counts[OUTDATED], counts[SUCCEEDED], counts[FAILED],
                   counts[OUTDATED]};
}

GArray *journal_missing(const Journal *journal)
{
    GArray *runs = g_array_new(false, false, sizeof(int));
    for (int run = 0; run < journal->plan->runs; run++)
        if (plan_original(journal->plan, run) == run && journal->marks[run].state < FAILED)
            g_array_append_val(runs, run);
    plan_sort_by_instance(journal->plan, runs);
    return runs;
}

static bool begin_page(Journal *journal, GError **error)
{
    g_autofree char *path = g_build_filename(journal->folder, PREFIX "XXXXXX" SUFFIX, NULL);
    const int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_on_file("write to", journal->folder, error);
    journal->writing = fdopen(file, "w");
    journal->own = find_page(journal, path);
    return true;
}

bool journal_add(Journal *journal, int run, json_t *entry, GError **error)
{
    if (!journal->own && !begin_page(journal, error))
        return false;
    json_object_update_new(entry, json_pack("{ss ss sI}", "program", journal->program, "digest",
                                            plan_treatment(journal->plan, run)->digest, "seed",
                                            (json_int_t)plan_seed(journal->plan, run)));
    g_autofree char *line = json_dumps(entry, JSON_COMPACT);
    if (fprintf(journal->writing, "%s\n", line) < 0 || fflush(journal->writing) != 0)
        return fail_on_file("write", journal->own->path, error);
    take_up(journal, journal->own, entry, strlen(line) + 1);
    return true;
}

json_t *journal_entry(Journal *journal, int run, GError **error)
{
    const Mark *mark = &journal->marks[plan_original(journal->plan, run)];
    if (mark->state < FAILED || !seek(journal, mark->page, mark->offset, error))
        return NULL;
    const size_t length = read_line(journal);
    json_t *entry = json_loadb(journal->line, length, 0, NULL);
    if (!entry)
        fail(error, FAULT_RUN, "%s changed during the sweep; run the sweep again",
             mark->page->path);
    return entry;
}
