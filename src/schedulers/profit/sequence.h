/* The order in which to serve workflows, found by local search on a fluid model: each resource
 * works through them one after another. Times count from now. */
#ifndef PROFIT_SEQUENCE_H
#define PROFIT_SEQUENCE_H

enum { MAP_SLOTS, REDUCE_SLOTS, LINKS, RESOURCES };

/* What is left of a workflow. */
typedef struct {
    double needs_s[RESOURCES]; /* of the whole of each */
    double lag_s;              /* from the end of its turn to its own */
    double path_s;             /* it cannot end sooner */
    double due_s, weight;
    void *owner;
} Claim;

/* Adds the claim to what the resources have done, and returns when it ends. */
double claim_serve(const Claim *claim, double busy_s[RESOURCES]);
/* When it ends if it goes first. */
double claim_alone_s(const Claim *claim);

/* Weighted tardiness, with a slight preference for ending early. */
double sequence_cost(const Claim *claims, int count);

/* Finds places for the last `newcomers` claims. Then improves the order for about `steps` steps,
 * and returns those that it took. It never makes the order worse. */
double sequence_improve(Claim *claims, int count, int newcomers, double steps);

#endif
