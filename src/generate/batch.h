/* What the two `batch` presets share. */
#ifndef GENERATE_BATCH_H
#define GENERATE_BATCH_H

/* The worker without slots that holds every task's input. */
#define BATCH_STORE "store"

#endif
