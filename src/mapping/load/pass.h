/* Reads the files of one pass on all workers.
 *
 * A few files are open at a time, each in a lane. A worker takes chunks from its own lane, which
 * moves on to the next file when one ends. Once no file is left to open, it helps in the others. So
 * many small or compressed files are read side by side, and one large one is shared. The order in
 * which rows arrive does not matter, since each carries its id.
 *
 * A row that is too long for a worker's share of the memory is read by one worker at a time, which
 * then gives back all that it has taken. */
#ifndef GK_MAPPING_LOAD_PASS_H
#define GK_MAPPING_LOAD_PASS_H

#include "mapping/load/load.h"

/* Reads the sources that make vertices, or the others. */
gk_status gk_load_pass(gk_load *load, bool vertices, gk_error *error);

#endif
