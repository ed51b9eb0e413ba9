package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

import zekit.Colony;
import zekit.Stop;
import zekit.ZekitException;

import java.util.Optional;
import java.util.concurrent.CancellationException;

class ColonyTest {
    private static final double[][] SQUARE = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};

    @Test
    void pointsAndDistancesGiveTheirShortestTours() {
        try (var square = Colony.ofPoints(SQUARE).set("generations", 5).set("evaporation", 0.5);
                var streets = Colony.ofMatrix(new double[][] {{0, 5, 1}, {1, 0, 5}, {5, 1, 0}})) {
            assertArrayEquals(new int[] {0, 2, 1, 3}, square.runAsync().join().order());
            assertEquals(5, square.progress().generations());
            assertThrows(ZekitException.class, square.reset()::best);
            assertEquals(Optional.of(Stop.GENERATIONS), streets.set("generations", 0).step());
            assertArrayEquals(new int[] {0, 2, 1}, streets.best().order());
        }
        assertThrows(IllegalArgumentException.class, () -> Colony.ofMatrix(SQUARE));
        assertEquals("generations", Colony.options().getFirst().name());
    }

    @Test
    void aListenerMayCancel() {
        try (var colony = Colony.ofPoints(SQUARE).set("seconds", 1e6)) {
            assertThrows(CancellationException.class, colony.onProgress(_ -> colony.cancel())::run);
            assertEquals(Optional.of(Stop.CANCELLED), colony.state().stop());
            assertEquals(4, colony.best().length());
        }
    }
}
