/* Carries a team's messages by MPI. */
#ifndef MPI_TRANSPORT_H
#define MPI_TRANSPORT_H

#include <clkit/team.h>

/* Every rank calls these, in this order, from the main thread. */
void transport_start(int *argc, char ***argv, clkit_team_options *team, size_t *node_rank);
/* Gives every rank what rank 0 passed. */
bool transport_agree(bool decision);
void transport_finish(void);

#endif
