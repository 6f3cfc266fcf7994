#include "support/clouds.h"

#include <math.h>

slotsim_worker plain_server(int slots, double static_w)
{
    return (slotsim_worker){
        .slots = {slots, slots},
        .shared_slots = true,
        .speed = {1, 1},
        .memory = INFINITY,
        .power = {.static_w = static_w, .linear_w = 0.5, .quadratic_w = 10, .optimum = 0.7}};
}

Instance *instance_new(const slotsim_worker *servers, int count)
{
    Instance *instance = g_new0(Instance, 1);
    instance->cloud = cloud_new(servers, count);
    instance->cloud->routes = g_new(double, count *count);
    for (int i = 0; i < count * count; i++)
        instance->cloud->routes[i] = 1;
    instance->batch = (Batch){instance->cloud, instance->users};
    return instance;
}

void instance_free(Instance *instance)
{
    for (int i = 0; i < instance->batch.count; i++)
        application_free(instance->users[i]);
    cloud_free(instance->cloud);
    g_free(instance);
}

Application *add_user(Instance *instance, double deadline_s)
{
    return instance->users[instance->batch.count++] = application_new(deadline_s);
}

void add_task(Application *user, const slotsim_vm_type *type, double duration_s)
{
    g_autoptr(GArray) holdings = g_array_new(false, false, sizeof(Holding));
    application_add_stage(user, type, SLOTSIM_MAP, SLOTSIM_NONE);
    application_add_bundle(
        user, (Bundle){.tasks = 1, .cost.work_flop = duration_s, .longest_flop = duration_s},
        holdings);
}

static void in_order(const void *self G_GNUC_UNUSED, int count, void (*work)(void *data, int piece),
                     void *data)
{
    for (int piece = 0; piece < count; piece++)
        work(data, piece);
}

Options options_for(Method method, uint32_t seed)
{
    return (Options){.method = method,
                     .roots = 8,
                     .depth = 500,
                     .depth_scale = 2,
                     .p1 = 0.9,
                     .p2 = 0.7,
                     .p3 = 0.02,
                     .seed = seed,
                     .spread = in_order};
}

void census_add(Census *census, int server, const slotsim_vm_type *type, double start_s,
                double end_s)
{
    assert_true(start_s == floor(start_s) && end_s == floor(end_s) && end_s <= HORIZON_S);
    for (int second = (int)start_s; second < end_s; second++) {
        census->cpu[server][second] += type ? type->cpu : 1;
        census->memory[server][second] += type ? type->memory : 0;
    }
}

double census_energy(const Census *census, const Cloud *cloud)
{
    double energy_j = 0;
    for (int i = 0; i < cloud->count; i++) {
        const slotsim_worker *server = &cloud->servers[i];
        const slotsim_power power = server->power;
        for (int second = 0; second < HORIZON_S; second++) {
            if (census->cpu[i][second] == 0)
                continue;
            const double u = (double)census->cpu[i][second] / server->slots[SLOTSIM_MAP];
            assert_true(u <= 1 && census->memory[i][second] <= server->memory);
            energy_j += power.static_w + power.linear_w * fmin(u, power.optimum) +
                        power.quadratic_w * pow(fmax(u - power.optimum, 0), 2);
        }
    }
    return energy_j;
}
