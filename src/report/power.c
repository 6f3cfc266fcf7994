#include "report/power.h"

#include "report/bins.h"
#include "report/values.h"

enum { BINS = 250 };
enum { ON_DEMAND, ALWAYS_ON, LAYERS, START = LAYERS, END };

typedef struct {
    double span_s;
    double watts[LAYERS][BINS];
} PowerBins;

static bool add_power(void *self, const Row *row, GError **error G_GNUC_UNUSED)
{
    PowerBins *bins = self;
    for (int layer = 0; layer < LAYERS; layer++)
        bins_add(bins->watts[layer], BINS, bins->span_s, row->number[START], row->number[END],
                 row->number[layer]);
    return true;
}

bool power_describe(const char *folder, double span_s, json_t *run, GError **error)
{
    static const Column columns[] = {{"power_w", COLUMN_AMOUNT},
                                     {"always_on_power_w", COLUMN_AMOUNT},
                                     {"start_s", COLUMN_AMOUNT},
                                     {"end_s", COLUMN_AMOUNT},
                                     {0}};
    if (!rows_exist(folder, "power.csv"))
        return true;
    PowerBins bins = {span_s};
    if (!rows_read(folder, "power.csv", columns, add_power, &bins, error))
        return false;
    json_object_set_new(run, "power",
                        json_pack("[oo]", numbers(bins.watts[ON_DEMAND], BINS),
                                  numbers(bins.watts[ALWAYS_ON], BINS)));
    return true;
}
