/* The parts of a query's summary that both protocols share, under Neo4j's names. */
#ifndef GK_SERVER_COMMON_SUMMARY_H
#define GK_SERVER_COMMON_SUMMARY_H

#include "query/exec/explain.h"

/* A small map that has its entries within it. */
typedef struct {
    gk_value items[2 * 10];
    size_t count;
} gk_entries;

/* Every notification has this severity and this category. */
#define GK_NOTE_SEVERITY "WARNING"
#define GK_NOTE_CATEGORY "UNRECOGNIZED"

typedef struct {
    gk_entries entries;
    gk_entries position; /* One of the entries points at this. */
} gk_notification;

/* Makes a notification of the query's note with this number. */
gk_value gk_notification_of(const gk_query *query, size_t number, gk_notification *made);

/* Makes the arguments of a plan's operator. */
gk_value gk_step_arguments(const gk_query *query, const gk_plan_step *step, bool is_root,
                           gk_entries *made);

/* A store never changes, so its digest serves as the bookmark of every transaction. */
typedef struct {
    char text[64];
} gk_bookmark;

gk_bookmark gk_bookmark_of(const gk_reader *reader);

/* Returns the whole milliseconds since a time on gk_system_clock. */
int64_t gk_milliseconds_since(double start);

#endif
