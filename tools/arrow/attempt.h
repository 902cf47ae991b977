/* Turns the failures of Arrow's C++ library into what the C code takes. */
#ifndef GK_ARROW_ATTEMPT_H
#define GK_ARROW_ATTEMPT_H

#include <cstdio>

#include <parquet/exception.h>

#include "file_reader.h"

/* Parquet's code throws, where Arrow's returns a status. */
template <typename Work> bool attempt(arrow_failure *failure, Work work) {
    using arrow::Status;
    Status status;
    try {
        status = work();
    } catch (const parquet::ParquetStatusException &thrown) {
        status = thrown.status();
    } catch (const std::bad_alloc &) {
        status = Status::OutOfMemory("");
    } catch (const std::exception &thrown) {
        status = Status::Invalid(thrown.what());
    }
    failure->out_of_memory = status.IsOutOfMemory();
    snprintf(failure->reason, sizeof failure->reason, "%s", status.message().c_str());
    return status.ok();
}

#endif
