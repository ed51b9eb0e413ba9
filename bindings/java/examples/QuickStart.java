import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import zekit.Device;
import zekit.Optimizer;
import zekit.Placement;
import zekit.Problem;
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
                var optimizer = new Optimizer(problem)) {
            optimizer.set("target", 1e-9).run();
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
    }

    private static void show(String what, double value, double expected) {
        System.out.println(what + ": " + value);
        if (!(Math.abs(value - expected) <= 1e-6)) {
            throw new AssertionError("expected " + expected);
        }
    }
}
