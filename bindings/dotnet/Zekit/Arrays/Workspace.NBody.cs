namespace Zekit;

/// <summary>How bodies act on each other.</summary>
public sealed record ForceLaw
{
    private ForceLaw(string name, int dimensions, double constant, double softening) =>
        (Name, Dimensions, Constant, Softening) = (name, dimensions, constant, softening);

    /// <summary>"gravity" or "repulsion".</summary>
    public string Name { get; }

    /// <summary>How many coordinates a body has.</summary>
    public int Dimensions { get; }

    /// <summary>The law's constant.</summary>
    public double Constant { get; }

    /// <summary>Plummer's softening length.</summary>
    public double Softening { get; }

    /// <summary>Attraction by the inverse square, in three dimensions.</summary>
    public static ForceLaw Gravity(double constant, double softening = 0) => new("gravity", 3, constant, softening);

    /// <summary>The repulsion of graph layout, by the inverse distance, in two dimensions.</summary>
    public static ForceLaw Repulsion(double constant, double softening = 0) => new("repulsion", 2, constant, softening);
}

public sealed unsafe partial class Workspace
{
    /// <summary>Each body's acceleration. Positions and accelerations have a row for each mass.</summary>
    public T[,] Accelerations<T>(ForceLaw law, T[,] positions, T[] masses) where T : unmanaged
    {
        var accelerations = new T[Height(positions), Width(positions)];
        Accelerations<T>(law, Bodies(law, positions), Flat(masses), Flat(accelerations));
        return accelerations;
    }

    /// <inheritdoc cref="Accelerations{T}(ForceLaw, T[,], T[])"/>
    public void Accelerations<T>(ForceLaw law, ReadOnlySpan<T> positions, ReadOnlySpan<T> masses, Span<T> accelerations)
        where T : unmanaged
    {
        Match(positions.Length, Coordinates(law, masses.Length));
        Room(accelerations.Length, positions.Length);
        fixed (T* x = positions, m = masses, a = accelerations)
        {
            Check(zekit_nbody_accelerations(Handle, Element<T>(), law.Name, law.Constant, law.Softening, x, m, masses.Length, a));
        }
    }

    /// <inheritdoc cref="Accelerations{T}(ForceLaw, T[,], T[])"/>
    public void Accelerations<T>(ForceLaw law, DeviceBuffer<T> positions, DeviceBuffer<T> masses, DeviceBuffer<T> accelerations)
        where T : unmanaged
    {
        Match(positions, Coordinates(law, Count(masses)));
        Room(accelerations, positions.Length);
        Check(zekit_nbody_accelerations_buffers(
            Handle, Element<T>(), law.Name, law.Constant, law.Softening, positions.Handle, positions.Offset, masses.Handle,
            masses.Offset, Count(masses), accelerations.Handle, accelerations.Offset));
    }

    /// <summary>The bodies' energy. Without velocities, they are at rest.</summary>
    public (double Kinetic, double Potential) Energy<T>(ForceLaw law, T[,] positions, T[,]? velocities, T[] masses)
        where T : unmanaged =>
        Energy<T>(law, Bodies(law, positions), velocities is null ? default : Bodies(law, velocities), Flat(masses));

    /// <inheritdoc cref="Energy{T}(ForceLaw, T[,], T[,], T[])"/>
    public (double Kinetic, double Potential) Energy<T>(
        ForceLaw law, ReadOnlySpan<T> positions, ReadOnlySpan<T> velocities, ReadOnlySpan<T> masses) where T : unmanaged
    {
        Match(positions.Length, Coordinates(law, masses.Length));
        Match(velocities.Length, velocities.IsEmpty ? 0 : positions.Length);
        double* energy = stackalloc double[2];
        fixed (T* x = positions, v = velocities, m = masses)
        {
            Check(zekit_nbody_energy(Handle, Element<T>(), law.Name, law.Constant, law.Softening, x, v, m, masses.Length, energy));
        }
        return (energy[0], energy[1]);
    }

    /// <summary>Writes the kinetic and then the potential energy. Without velocities, the bodies are at rest.</summary>
    public void Energy<T>(
        ForceLaw law, DeviceBuffer<T> positions, DeviceBuffer<T>? velocities, DeviceBuffer<T> masses,
        DeviceBuffer<double> energy) where T : unmanaged
    {
        Match(positions, Coordinates(law, Count(masses)));
        Match(velocities ?? positions, positions.Length, nameof(velocities));
        Room(energy, 2);
        Check(zekit_nbody_energy_buffers(
            Handle, Element<T>(), law.Name, law.Constant, law.Softening, positions.Handle, positions.Offset,
            velocities?.Handle ?? DeviceBuffer.None, velocities?.Offset ?? 0, masses.Handle, masses.Offset, Count(masses),
            energy.Handle, energy.Offset));
    }

    /// <summary>Moves the bodies by kick-drift-kick steps, each of the time <paramref name="step"/>.</summary>
    public void Leapfrog<T>(ForceLaw law, T[,] positions, T[,] velocities, T[] masses, double step, long steps)
        where T : unmanaged => Leapfrog<T>(law, Bodies(law, positions), Bodies(law, velocities), Flat(masses), step, steps);

    /// <inheritdoc cref="Leapfrog{T}(ForceLaw, T[,], T[,], T[], double, long)"/>
    public void Leapfrog<T>(ForceLaw law, Span<T> positions, Span<T> velocities, ReadOnlySpan<T> masses, double step, long steps)
        where T : unmanaged
    {
        Match(positions.Length, Coordinates(law, masses.Length));
        Match(velocities.Length, positions.Length);
        fixed (T* x = positions, v = velocities, m = masses)
        {
            Check(zekit_nbody_leapfrog(
                Handle, Element<T>(), law.Name, law.Constant, law.Softening, x, v, m, masses.Length, step, (ulong)Size(steps)));
        }
    }

    /// <inheritdoc cref="Leapfrog{T}(ForceLaw, T[,], T[,], T[], double, long)"/>
    public void Leapfrog<T>(
        ForceLaw law, DeviceBuffer<T> positions, DeviceBuffer<T> velocities, DeviceBuffer<T> masses, double step, long steps)
        where T : unmanaged
    {
        Match(positions, Coordinates(law, Count(masses)));
        Match(velocities, positions.Length);
        Check(zekit_nbody_leapfrog_buffers(
            Handle, Element<T>(), law.Name, law.Constant, law.Softening, positions.Handle, positions.Offset,
            velocities.Handle, velocities.Offset, masses.Handle, masses.Offset, Count(masses), step, (ulong)Size(steps)));
    }

    private static Int128 Coordinates(ForceLaw law, nint bodies)
    {
        ArgumentNullException.ThrowIfNull(law);
        return (Int128)bodies * law.Dimensions;
    }

    private static Span<T> Bodies<T>(ForceLaw law, T[,] rows, [CallerArgumentExpression(nameof(rows))] string name = "")
        where T : unmanaged
    {
        MatchWidth(rows, (int)Coordinates(law, 1), name);
        return Flat(rows);
    }
}
