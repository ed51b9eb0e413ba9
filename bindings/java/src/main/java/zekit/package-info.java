/**
 * Optimisers, Pareto analysis, spiking networks, sorting and kernels, on a GPU or the CPU's vector
 * units.
 *
 * <p>Start at {@link zekit.Problem} to optimise, {@link zekit.Network} to simulate neurons, {@link
 * zekit.Device} to run kernels, and {@link zekit.Zekit} or {@link zekit.Workspace} to work on
 * arrays. Any thread may call any method. No argument may be null unless its method says so. {@link
 * zekit.ZekitException} lists the failures.
 */
package zekit;
