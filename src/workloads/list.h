/* The workloads, in the order of the help. Each line names a `<name>_workload` descriptor. */
WORKLOAD(nqueens)
WORKLOAD(colsum)
WORKLOAD(jacobi)
WORKLOAD(solve)
WORKLOAD(random)
WORKLOAD(run)
