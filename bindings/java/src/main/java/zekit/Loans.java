package zekit;

import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The scopes of callers' memory that native code may still use. Holding them keeps the collector
 * from freeing an automatic arena.
 */
final class Loans {
    private volatile Set<MemorySegment.Scope> scopes = Set.of();

    synchronized void add(MemorySegment.Scope scope) {
        if (scopes.isEmpty()) {
            scopes = ConcurrentHashMap.newKeySet();
        }
        scopes.add(scope);
    }

    void addAll(Loans other) {
        if (other.count() > 0) {
            other.scopes.forEach(this::add);
        }
    }

    int count() {
        return scopes.size();
    }

    /** Hands everything over to a new object. */
    synchronized Loans take() {
        var taken = new Loans();
        taken.scopes = scopes;
        scopes = Set.of();
        return taken;
    }
}
