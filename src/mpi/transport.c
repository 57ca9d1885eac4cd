/* MPI's default is to end the job on any error. The checkpoint makes that safe. */
#include "mpi/transport.h"

#include <mpi.h>
#include <string.h>

enum { TAG = 1 };

static bool send_bytes(void *user, size_t to, const void *bytes, size_t size)
{
    (void)user;
    return MPI_Send(bytes, (int)size, MPI_BYTE, (int)to, TAG, MPI_COMM_WORLD) == MPI_SUCCESS;
}

/* A receive is always posted, because testing one is cheaper and prompter than probing. */
static MPI_Request posted = MPI_REQUEST_NULL;
static unsigned char inbox[CLKIT_TEAM_MESSAGE_BYTES];

static bool receive_bytes(void *user, size_t *from, void *bytes, size_t *size)
{
    (void)user;
    int arrived = 0;
    int count = 0;
    MPI_Status status;
    *size = 0;
    if (MPI_Test(&posted, &arrived, &status) != MPI_SUCCESS) {
        return false;
    }
    if (!arrived) {
        return true;
    }
    MPI_Get_count(&status, MPI_BYTE, &count);
    *from = (size_t)status.MPI_SOURCE;
    *size = (size_t)count;
    memcpy(bytes, inbox, *size);
    return MPI_Start(&posted) == MPI_SUCCESS;
}

static size_t rank_on_node(int rank)
{
    MPI_Comm node;
    int node_rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_rank);
    MPI_Comm_free(&node);
    return (size_t)node_rank;
}

void transport_start(int *argc, char ***argv, clkit_team_options *team, size_t *node_rank)
{
    int thread_support = 0;
    int rank = 0;
    int ranks = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    *node_rank = rank_on_node(rank);
    team->rank = (size_t)rank;
    team->ranks = (size_t)ranks;
    team->send = send_bytes;
    team->receive = receive_bytes;
    MPI_Recv_init(inbox, sizeof inbox, MPI_BYTE, MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &posted);
    MPI_Start(&posted);
}

bool transport_agree(bool decision)
{
    MPI_Bcast(&decision, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
    return decision;
}

void transport_finish(void)
{
    MPI_Cancel(&posted);
    /* The analyser does not know that MPI_Start begins a request. */
    MPI_Wait(&posted, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_Request_free(&posted);
    MPI_Finalize();
}
