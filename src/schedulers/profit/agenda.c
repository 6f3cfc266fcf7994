#include "schedulers/profit/agenda.h"

enum {
    FIRST_STEPS = 1000000,
    STEPS_PER_ARRIVAL = 10000,
    STEPS_PER_TASK = 10,
    STEPS_PER_CLAIM = 20
};

/* The part of its time in hand by which a workflow's target is put off. */
static const double GIVEN_AWAY = 0.5;
/* A deadline without a penalty has this part of the least weight: it is met if that is free. */
static const double TOKEN_WEIGHT = 1e-4;

void agenda_init(Agenda *agenda)
{
    *agenda = (Agenda){.accounts = g_ptr_array_new_with_free_func(account_free),
                       .sequence = g_array_new(false, false, sizeof(int)),
                       .review_steps = FIRST_STEPS};
}

void agenda_clear(Agenda *agenda)
{
    g_ptr_array_unref(agenda->accounts);
    g_array_unref(agenda->sequence);
}

static bool has_deadline(const Account *account)
{
    return isfinite(account->workflow->deadline_s);
}

static void earn(Agenda *agenda, double steps)
{
    agenda->review_steps += steps;
    agenda->search_steps += steps;
}

void agenda_admit(Agenda *agenda, const slotsim_context *sim, Supply *supply, const int *workflows,
                  int count)
{
    for (int i = 0; i < count; i++) {
        if (workflows[i] >= (int)agenda->accounts->len)
            g_ptr_array_set_size(agenda->accounts, workflows[i] + 1);
        agenda->accounts->pdata[workflows[i]] = account_new(sim, workflows[i], supply);
    }
    for (int phase = 0; phase < SLOTSIM_PHASES; phase++)
        market_settle_if_grown(&supply->markets[phase]);
    const double now = slotsim_now(sim);
    for (int i = 0; i < count; i++) {
        Account *account = agenda->accounts->pdata[workflows[i]];
        account_price(account, sim, supply);
        const Claim claim = account_claim(account, now);
        account->target_s = now + claim_alone_s(&claim); /* until the next review */
        account->tier = has_deadline(account) ? 0 : MAX(agenda->last_tier, 1);
    }
    g_array_append_vals(agenda->sequence, workflows, (guint)count);
    agenda->active += count;
    earn(agenda, (double)count * STEPS_PER_ARRIVAL);
}

void agenda_note_start(Agenda *agenda)
{
    earn(agenda, STEPS_PER_TASK);
}

void agenda_close(Agenda *agenda, Account *account)
{
    g_clear_pointer(&agenda->accounts->pdata[account->id], account_free);
    agenda->active--;
}

/* Appends the claims of the workflows with a deadline, or of those without. Returns how many of
 * them are new. */
static int gather(Agenda *agenda, double now, bool dated, GArray *claims)
{
    int newcomers = 0;
    for (guint i = 0; i < agenda->sequence->len; i++) {
        Account *account = agenda->accounts->pdata[g_array_index(agenda->sequence, int, i)];
        if (!account || has_deadline(account) != dated)
            continue;
        const Claim claim = account_claim(account, now);
        g_array_append_val(claims, claim);
        newcomers += i >= agenda->ordered;
        agenda->last_review_steps +=
            STEPS_PER_CLAIM + SLOTSIM_PHASES * account->workflow->job_count;
    }
    return newcomers;
}

static void give_token_weights(Claim *claims, int count)
{
    double least = 1;
    for (int i = 0; i < count; i++)
        if (claims[i].weight > 0)
            least = MIN(least, claims[i].weight);
    for (int i = 0; i < count; i++)
        claims[i].weight = MAX(claims[i].weight, least * TOKEN_WEIGHT);
}

static int priority_of(const Claim *claim)
{
    return ((const Account *)claim->owner)->workflow->priority;
}

static int compare_undated(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    if (priority_of(left) != priority_of(right))
        return priority_of(left) > priority_of(right) ? -1 : 1;
    const double a_s = claim_alone_s(left), b_s = claim_alone_s(right);
    return (a_s > b_s) - (a_s < b_s);
}

/* The first `dated` claims are tier 0, and each priority of the rest has a tier of its own. */
static void set_targets(Agenda *agenda, const Claim *claims, int count, int dated, double now)
{
    double busy_s[RESOURCES] = {0};
    agenda->last_tier = 0;
    g_array_set_size(agenda->sequence, (guint)count);
    for (int i = 0; i < count; i++) {
        Account *account = claims[i].owner;
        const double end_s = claim_serve(&claims[i], busy_s);
        account->target_s = now + end_s;
        if (i < dated)
            account->target_s += GIVEN_AWAY * MAX(claims[i].due_s - end_s, 0);
        else if (i == dated || priority_of(&claims[i]) != priority_of(&claims[i - 1]))
            agenda->last_tier++;
        account->tier = agenda->last_tier;
        g_array_index(agenda->sequence, int, i) = account->id;
    }
}

static void reorder(Agenda *agenda, double now)
{
    g_autoptr(GArray) all = g_array_sized_new(false, false, sizeof(Claim), (guint)agenda->active);
    agenda->last_review_steps = 0;
    const int newcomers = gather(agenda, now, true, all);
    const int dated = (int)all->len;
    gather(agenda, now, false, all);
    Claim *claims = (Claim *)all->data;
    give_token_weights(claims, dated);
    agenda->search_steps -= sequence_improve(claims, dated, newcomers, agenda->search_steps);
    g_qsort_with_data(claims + dated, agenda->active - dated, sizeof *claims, compare_undated,
                      NULL);
    set_targets(agenda, claims, agenda->active, dated, now);
    agenda->review_steps -= agenda->last_review_steps;
    agenda->ordered = agenda->sequence->len;
    agenda->ordered_s = now;
}

bool agenda_review(Agenda *agenda, double now, double stale_s)
{
    const bool is_due =
        agenda->sequence->len > agenda->ordered || now > agenda->ordered_s + stale_s;
    if (!is_due || agenda->active == 0 || agenda->review_steps < agenda->last_review_steps)
        return false;
    reorder(agenda, now);
    return true;
}
