/* How tasks that compute on one host slow each other, through whatever else they share there. */
#ifndef MODEL_CONTENTION_H
#define MODEL_CONTENTION_H

/* The time that a task takes, over its time alone, while `tasks` compute. */
static inline double contention_slowdown(double contention, double tasks)
{
    return 1 + contention * (tasks - 1);
}

#endif
