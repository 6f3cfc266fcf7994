/* Platforms on which hosts of one slot fetch their input from a host that has none. */
#ifndef SUPPORT_STORED_H
#define SUPPORT_STORED_H

#include "support/trial.h"

#define LINKED_HOST(id, speed, bandwidth, properties)                            \
    "<host id='" id "' speed='" speed "'>" properties "</host><link id='" id     \
    "-link' bandwidth='" bandwidth                                               \
    "' latency='0' sharing_policy='SPLITDUPLEX'/><host_link id='" id "' up='" id \
    "-link_UP' down='" id "-link_DOWN'/>"
#define MACHINE(id, speed, bandwidth, properties) \
    LINKED_HOST(id, speed, bandwidth, PROP("slots", "1") properties "")
#define WITH_STORE(machines, rest)                                    \
    PLATFORM("<zone id='z' routing='Cluster'>" PROP("heartbeat", "0") \
                 machines LINKED_HOST("store", "1Gf", "1TBps", PROP("slots", "0")) rest "</zone>")
#define STORED_TASK(work) "<task work='" work "'><replica host='store'/></task>"
#define SPEED_PROFILE(host, period, points)                                 \
    "<trace id='" host "-load' periodicity='" period "'>" points "</trace>" \
    "<trace_connect kind='SPEED' trace='" host "-load' element='" host "'/>"

/* The batch of worked_instance. */
#define WORKED_PLATFORM                                                   \
    WITH_STORE(MACHINE("fast", "1Gf", "1MBps", PROP("price", "3"))        \
                   MACHINE("slow", "500Mf", "1MBps", PROP("price", "1")), \
               "")
#define WORKED_WORKLOAD                                                                    \
    ONE_JOB("<map tasks='4' input='1MB' output='0'>" STORED_TASK("2Gf") STORED_TASK("3Gf") \
                STORED_TASK("4Gf") STORED_TASK("7Gf") "</map>")

#endif
