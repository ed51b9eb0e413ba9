package zekit;

/**
 * Forces between all pairs of bodies, in floats or doubles. Positions, velocities and accelerations
 * have a row for each mass.
 *
 * @see Workspace#nbody
 */
public final class NBody {
    public enum Law {
        /** Inverse-square attraction, in three dimensions. */
        GRAVITY(3),
        /** The inverse-distance repulsion of graph layout, in two. */
        REPULSION(2);

        private final int dimensions;

        Law(int dimensions) {
            this.dimensions = dimensions;
        }
    }

    private final Workspace workspace;
    private final String law;
    private final int dimensions;
    private final double constant;
    private final double softening;

    NBody(Workspace workspace, Law law, double constant, double softening) {
        this.workspace = workspace;
        this.law = Convert.text(law);
        dimensions = law.dimensions;
        this.constant = constant;
        this.softening = softening;
    }

    /** Writes each body's acceleration. Coincident bodies add nothing. */
    public void accelerations(Span positions, Span masses, Span accelerations) {
        expectRows("positions", positions, masses);
        expectRows("accelerations", accelerations, masses);
        String type = masses.type().text;
        if (masses.inBuffer()) {
            Native.zekit_nbody_accelerations_buffers(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    positions.buffer(),
                    positions.offset(),
                    masses.buffer(),
                    masses.offset(),
                    masses.count(),
                    accelerations.buffer(),
                    accelerations.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_nbody_accelerations(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    call.in(positions),
                    call.in(masses),
                    masses.count(),
                    call.out(accelerations));
            call.succeeded();
        }
    }

    /** Writes two doubles: the kinetic and the potential energy. Null velocities are at rest. */
    public void energy(Span positions, Span velocities, Span masses, Span energy) {
        boolean moving = velocities != null;
        expectRows("positions", positions, masses);
        if (moving) {
            expectRows("velocities", velocities, masses);
        }
        energy.expect("energy", ElementType.F64, 2);
        String type = masses.type().text;
        if (masses.inBuffer()) {
            Native.zekit_nbody_energy_buffers(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    positions.buffer(),
                    positions.offset(),
                    moving ? velocities.buffer() : null,
                    moving ? velocities.offset() : 0,
                    masses.buffer(),
                    masses.offset(),
                    masses.count(),
                    energy.buffer(),
                    energy.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_nbody_energy(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    call.in(positions),
                    call.in(velocities),
                    call.in(masses),
                    masses.count(),
                    call.out(energy));
            call.succeeded();
        }
    }

    /** Moves the bodies in place by kick-drift-kick steps, each of a time that may be negative. */
    public void leapfrog(Span positions, Span velocities, Span masses, double step, long steps) {
        expectRows("positions", positions, masses);
        expectRows("velocities", velocities, masses);
        String type = masses.type().text;
        if (masses.inBuffer()) {
            Native.zekit_nbody_leapfrog_buffers(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    positions.buffer(),
                    positions.offset(),
                    velocities.buffer(),
                    velocities.offset(),
                    masses.buffer(),
                    masses.offset(),
                    masses.count(),
                    step,
                    steps);
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_nbody_leapfrog(
                    workspace,
                    type,
                    law,
                    constant,
                    softening,
                    call.inOut(positions),
                    call.inOut(velocities),
                    call.in(masses),
                    masses.count(),
                    step,
                    steps);
            call.succeeded();
        }
    }

    private void expectRows(String name, Span rows, Span masses) {
        rows.expect(name, masses.type(), masses.count() * dimensions);
    }
}
