/* The progress bar, which shows on a terminal once work passes a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

/* A `total` of 0 is unknown. */
void progress_show(double done, double total, const char *unit);
void progress_clear(void);
/* Call before printing results: on a terminal they take the bar's place for good. */
void progress_give_way(void);

#endif
