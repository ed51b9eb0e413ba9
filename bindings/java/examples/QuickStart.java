import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import zekit.Device;
import zekit.Network;
import zekit.Neurons;
import zekit.Optimizer;
import zekit.Placement;
import zekit.Problem;
import zekit.Synapses;
import zekit.Wiring;
import zekit.Zekit;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Run with: java --enable-native-access=ALL-UNNAMED -cp zekit.jar QuickStart.java */
public final class QuickStart {
    public static void main(String[] args) {
        try (var problem =
                        new Problem()
                                .variable("x", 8, -5.12, 5.12)
                                .objective("sum(x^2 - 10*cos(2*pi*x) + 10)");
                var optimizer = new Optimizer(problem, "de")) {
            optimizer.set("seed", 7).set("precision", "f64").set("population", 32);
            optimizer.set("generations", 50).run();
            // Every language gives these bits.
            System.out.printf("value %016x%n", Double.doubleToLongBits(optimizer.best().value()));

            optimizer.set("generations", 10_000).set("target", 1e-9).run();
            show("Rastrigin's minimum", optimizer.best().value(), 0);
        }

        try (var device = Device.open();
                var kernel = device.catalogKernel("fitness_eval");
                var points = device.allocate(JAVA_FLOAT, 2, Placement.SHARED);
                var values = device.allocate(JAVA_FLOAT, 1, Placement.SHARED);
                var arena = Arena.ofConfined()) {
            MemorySegment x = points.map(arena);
            x.setAtIndex(JAVA_FLOAT, 0, 3);
            x.setAtIndex(JAVA_FLOAT, 1, 4);
            kernel.set("points", points)
                    .set("values", values)
                    .set("count", 1)
                    .set("dimensions", 2)
                    .run();
            show("3^2 + 4^2 on " + device.name(), values.map(arena).get(JAVA_FLOAT, 0), 25);
        }

        show("Hypervolume", Zekit.hypervolume(new double[][] {{1, 3}, {3, 1}}, 4, 4), 5);

        var cells = Neurons.of("dv/dt = (I - v)/tau : 1").withThreshold("v > 1").withReset("v = 0");
        var wiring = Wiring.probability(0.1).withoutAutapses();
        try (var network = new Network().option("seed", 1).option("precision", "f64")) {
            network.addNeurons("cells", 100, cells)
                    .set("tau", 10)
                    .set("cells.I", "1 + rand()")
                    .connect("links", "cells", "cells", wiring, Synapses.onPre("v += 0.02"))
                    .run(100);
            System.out.println("spikes " + (long) Zekit.sum(network.get("cells.spike_count")));
        }
    }

    private static void show(String what, double value, double expected) {
        System.out.println(what + ": " + value);
        if (!(Math.abs(value - expected) <= 1e-6)) {
            throw new AssertionError("expected " + expected);
        }
    }
}
