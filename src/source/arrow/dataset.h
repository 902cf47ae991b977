/* The conventions of a folder of Parquet files, as Spark and Hive write it. Names that start with
 * an underscore or a dot are no data, and a folder named COLUMN=VALUE gives a column to the files
 * in it.
 *
 * A file's root is the part of its path that the user wrote out: the folder that was given, or what
 * stands before a glob's first wildcard. Only what lies below the root was found by us. */
#ifndef GK_SOURCE_ARROW_DATASET_H
#define GK_SOURCE_ARROW_DATASET_H

#include "base/buf.h"
#include "source/stream/input.h"

typedef struct {
    const char *path;
    size_t root; /* its length */
} gk_dataset_file;

/* Appends a gk_dataset_file for each file of data in one folder, whose whole path is the root, or
 * among the files and folders that a glob has matched. It appends nothing unless they are Parquet
 * or Arrow, or `is_stated`. It refuses a folder without data, and a table format such as Delta
 * Lake, in which not every file is current. Paths lie in the arena. */
gk_status gk_dataset_list(const char *const *paths, size_t count, size_t root, bool is_stated,
                          gk_arena *arena, gk_buf *files, gk_error *error);

/* Sets the partitions of some inputs, which make up one table and have their `root`. A column is of
 * ints or of dates if all its values are written just as those are printed, and else of strings.
 * Returns false if the arena fails. */
bool gk_dataset_set_partitions(gk_input *const *inputs, size_t count, gk_arena *arena);

#endif
