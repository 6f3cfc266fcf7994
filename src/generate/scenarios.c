#include "generate/scenarios.h"

#include <string.h>

#define PICK(random, ...)                                  \
    ((const char *const[]){__VA_ARGS__})[g_rand_int_range( \
        random, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

static int between(GRand *random, int least, int most)
{
    return g_rand_int_range(random, least, most + 1);
}

static void add_cluster(GString *xml, GRand *random, int number, int hosts, const char *extra)
{
    const int speed = between(random, 1, 4), cores = between(random, 1, 3);
    const int bandwidth = between(random, 50, 200);
    const char *latency = PICK(random, "0", "50us", "2ms");
    g_string_append_printf(xml,
                           "<cluster id='c%d' prefix='c%d-' suffix='' radical='0-%d' speed='%dGf' "
                           "core='%d' bw='%dMBps' lat='%s' %s/>\n",
                           number, number, hosts - 1, speed, cores, bandwidth, latency, extra);
}

static void add_star(GString *xml, GRand *random, int number, int most_hosts)
{
    const char *links =
        PICK(random, "", "bb_bw='300MBps' bb_lat='1ms'", "sharing_policy='SHARED'",
             "limiter_link='120MBps'", "bb_bw='40MBps' bb_sharing_policy='FATPIPE'");
    g_autofree char *extra = g_strdup_printf("router_id='gate%d' %s", number, links);
    add_cluster(xml, random, number, between(random, 1, most_hosts), extra);
}

static void add_sites(GString *xml, GRand *random)
{
    const int sites = between(random, 2, 4);
    g_string_append(xml, "<zone id='world' routing='Full'>\n");
    for (int site = 0; site < sites; site++) {
        add_star(xml, random, site, 5);
        const int bandwidth = between(random, 20, 300), latency = between(random, 1, 60);
        g_string_append_printf(
            xml, "<link id='wan%d' bandwidth='%dMBps' latency='%dms' sharing_policy='%s'/>\n", site,
            bandwidth, latency, PICK(random, "SHARED", "SHARED", "FATPIPE"));
    }
    for (int a = 0; a < sites; a++)
        for (int b = a + 1; b < sites; b++)
            g_string_append_printf(xml,
                                   "<zoneRoute src='c%d' dst='c%d' gw_src='gate%d' gw_dst='gate%d'>"
                                   "<link_ctn id='wan%d'/><link_ctn id='wan%d'/></zoneRoute>\n",
                                   a, b, a, b, a, b);
    g_string_append(xml, "</zone>\n");
}

static void add_lab(GString *xml, GRand *random)
{
    const int hosts = between(random, 2, 6);
    g_string_append(xml, "<zone id='lab' routing='Floyd'><router id='switch'/>\n"
                         "<trace id='cpu' periodicity='7'>0 1\n2 0.3\n4 0\n5 1.5</trace>\n"
                         "<trace id='net' periodicity='5'>0 4e7\n1 0\n1.5 2e8\n3 9e7</trace>\n");
    for (int host = 0; host < hosts; host++) {
        const int speed = between(random, 1, 4), cores = between(random, 1, 3);
        g_string_append_printf(xml, "<host id='h%d' speed='%dGf' core='%d'>", host, speed, cores);
        for (int disk = between(random, 0, 2); disk > 0; disk--)
            g_string_append_printf(xml, "<disk id='d%d' read_bw='%dMBps' write_bw='70MBps'/>", disk,
                                   between(random, 40, 300));
        g_string_append_printf(xml, "<prop id='rack' value='r%d'/></host>", between(random, 0, 2));
        g_string_append_printf(xml, "<link id='l%d' bandwidth='%dMBps' latency='1ms'/>\n", host,
                               between(random, 50, 200));
    }
    for (int host = 0; host < hosts; host++)
        g_string_append_printf(xml, "<route src='h%d' dst='switch'><link_ctn id='l%d'/></route>\n",
                               host, host);
    g_string_append(xml, "<trace_connect kind='SPEED' trace='cpu' element='h0'/>"
                         "<trace_connect kind='BANDWIDTH' trace='net' element='l1'/></zone>\n");
}

char *random_platform(GRand *random, Shape shape)
{
    GString *xml = g_string_new("<platform version='4.1'>\n");
    if (shape == SHAPE_STAR)
        add_star(xml, random, 0, 12);
    else if (shape == SHAPE_SITES)
        add_sites(xml, random);
    else if (shape == SHAPE_FAT_TREE)
        add_cluster(xml, random, 0, 12, "topology='FAT_TREE' topo_parameters='2;4,3;1,2;1,1'");
    else
        add_lab(xml, random);
    return g_string_free(g_string_append(xml, "</platform>"), false);
}

static void add_phase(GString *xml, GRand *random, const char *start, int tasks, bool over_years)
{
    const char *work = over_years ? PICK(random, "0", "1Mf", "2.7Mf", "1Gf")
                                  : PICK(random, "0", "1Gf", "3Gf", "7.3Gf");
    const char *ratio = PICK(random, "0", "0.1", "1", "1.7");
    g_string_append_printf(xml, "<%s tasks='%d' work='%s' output-ratio='%s'", start, tasks, work,
                           ratio);
}

static void add_job(GString *xml, GRand *random, int job, bool over_years)
{
    g_string_append_printf(xml, "<job id='j%d' after='", job);
    for (int earlier = 0; earlier < job; earlier++)
        if (between(random, 0, 2) == 0 || (earlier == job - 1 && g_rand_boolean(random)))
            g_string_append_printf(xml, " j%d", earlier);
    g_string_append(xml, "'>");
    add_phase(xml, random, "map", between(random, 1, 14), over_years);
    g_string_append_printf(xml, " input='%s'>", PICK(random, "0", "3kB", "20MB", "64MiB"));
    if (between(random, 0, 3) == 0)
        g_string_append(xml, "<task input='90MB' work='12Gf'/>");
    g_string_append(xml, "</map>");
    if (g_rand_boolean(random)) {
        add_phase(xml, random, "reduce", between(random, 1, 6), over_years);
        g_string_append_printf(xml, " skew='%s'/>", PICK(random, "0", "0", "1.2"));
    }
    g_string_append(xml, "</job>\n");
}

static char *draw_workload(GRand *random, bool over_years)
{
    GString *xml = g_string_new("<workload version='1'>\n");
    for (int workflow = between(random, 1, 3); workflow > 0; workflow--) {
        const char *submit = over_years ? PICK(random, "0", "400d", "400d", "9999.99d")
                                        : PICK(random, "0", "0", "3s", "17.5s");
        const char *terms = PICK(random, "", "deadline='40s' profit='100' penalty='2'",
                                 "deadline='500s' profit='900' penalty='1' priority='1'");
        g_string_append_printf(xml, "<workflow id='w%d' queue='w%d' submit='%s' %s>\n", workflow,
                               workflow, submit, terms);
        for (int job = 0, jobs = between(random, 1, 5); job < jobs; job++)
            add_job(xml, random, job, over_years);
        g_string_append(xml, "</workflow>\n");
    }
    return g_string_free(g_string_append(xml, "</workload>"), false);
}

char *random_workload(GRand *random)
{
    return draw_workload(random, false);
}

/* Tasks here are short, so the usual lag would leave them all without backups. */
static void add_surprises(GString *settings, GRand *random)
{
    g_string_append(settings, PICK(random, "", " speculation=hadoop", " speculation=late"));
    g_string_append(settings, PICK(random, " speculation-lag=0.5", " speculation-lag=4"));
    g_string_append(settings, PICK(random, "", " noise=0.3", " noise=1"));
}

char *random_settings(GRand *random)
{
    GString *settings = g_string_new(PICK(random, "heartbeat=0", "heartbeat=0.7", "heartbeat=3"));
    g_string_append(settings, PICK(random, "", "", " slots=1", " slots=3", " map-slots=4"));
    g_string_append(settings, PICK(random, "", "", " replication=1", " replication=5"));
    g_string_append(settings, PICK(random, "", " slowstart=0", " slowstart=1"));
    g_string_append(settings, PICK(random, "", " parallel-copies=1", " block-size=16MB"));
    g_string_append(settings, PICK(random, "", "", " reduces=3", " reduce-speed=700Mf"));
    g_string_append(settings, PICK(random, "", "", " map-output=replicated"));
    add_surprises(settings, random);
    return g_string_free(settings, false);
}

char *random_settings_with_overheads(GRand *random)
{
    GString *settings = g_string_new(NULL);
    g_autofree char *others = random_settings(random);
    g_string_append(settings, others);
    g_string_append(settings,
                    PICK(random, "", "", " job-startup=2", " job-startup=5 parallel-startups=1"));
    g_string_append(settings, PICK(random, "", "", " job-commit=1.5 reduce-delay=2"));
    g_string_append(settings, PICK(random, "", "", " task-launch=0.8", " shuffle-startup=2.5"));
    g_string_append(settings, PICK(random, "", " reduces-first=true"));
    g_string_append(
        settings, PICK(random, "", "", " map-contention=0.4 reduce-contention=0.1 load-cap=false"));
    return g_string_free(settings, false);
}

static char *with_traffic(char *workload, Shape shape)
{
    static const char *const ends[SHAPE_COUNT] = {[SHAPE_STAR] = "from='c0-0' to='c0-1'",
                                                  [SHAPE_SITES] = "from='c0-0' to='c1-0'",
                                                  [SHAPE_FAT_TREE] = "from='c0-0' to='c0-5'",
                                                  [SHAPE_LAB] = "from='h0' to='h1'"};
    g_autofree char *plain = workload;
    return g_strdup_printf("%.*s<traffic %s rate='90MBps' on='3s' off='2s' end='90s'/></workload>",
                           (int)(g_strrstr(plain, "<") - plain), plain, ends[shape]);
}

RandomScenario random_scenario(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const Shape shape = seed % SHAPE_COUNT;
    RandomScenario scenario = {random_platform(random, shape)};
    /* SimGrid would play every step of a lab's looping profiles. */
    scenario.workload = draw_workload(random, seed % 7 == 6 && shape != SHAPE_LAB);
    scenario.settings = random_settings_with_overheads(random);
    const bool has_one_host = shape == SHAPE_STAR && strstr(scenario.platform, "radical='0-0'");
    if (seed % 3 == 0 && !has_one_host)
        scenario.workload = with_traffic(scenario.workload, shape);
    return scenario;
}

void random_scenario_clear(RandomScenario *scenario)
{
    g_free(scenario->platform);
    g_free(scenario->workload);
    g_free(scenario->settings);
}
