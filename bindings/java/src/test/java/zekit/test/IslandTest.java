package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

import zekit.Front;
import zekit.Optimizer;
import zekit.Status;
import zekit.Stop;

import java.util.List;
import java.util.Optional;

class IslandTest {
    private static Optimizer island(long seed) {
        return new Optimizer(Support.box(2).objective("sum((x - 1)^2)"), "firefly", Support.CPU)
                .set("seed", seed)
                .set("population", 8)
                .set("generations", 6);
    }

    @Test
    void islandsExchangeMigrants() {
        try (Optimizer first = island(1);
                Optimizer second = island(2)) {
            assertEquals(Optional.empty(), first.runUntil(2));
            assertEquals(Optional.empty(), second.runUntil(2));
            double[][] sent = first.sendMigrants(20);
            assertEquals(8, sent.length);
            assertArrayEquals(first.best().x(), sent[0]);
            second.receiveMigrants(sent);
            second.receiveMigrants(new double[][] {{1, 1}});
            assertEquals(Optional.of(Stop.GENERATIONS), second.runUntil(9));
            assertEquals(2, second.migrations());
            assertEquals(7 * 8 + 9, second.progress().evaluations());
            Front best = first.mergeFronts(List.of(first.front(), second.front()));
            assertArrayEquals(new double[][] {{1, 1}}, best.x());
            assertArrayEquals(new double[][] {{0}}, best.values());
        }
    }

    @Test
    void badArgumentsAreRefused() {
        try (Optimizer island = island(1)) {
            island.runUntil(0);
            Support.refused("points[0]", () -> island.receiveMigrants(new double[2][3]));
            Support.refused("migrant 0", () -> island.receiveMigrants(new double[][] {{9, 0}}));
            Support.refused("generation", () -> island.runUntil(-1));
            assertEquals(
                    Status.NO_VALID_POINT, Support.status(() -> island.mergeFronts(List.of())));
        }
    }
}
