package zekit;

/**
 * The points of a run that no other dominates, from the best to the worst in the first objective.
 *
 * @param x a row of coordinates for each
 * @param values a row of objectives for each
 * @param violation what each misses the constraints by: 0, unless no feasible point was found
 */
public record Front(double[][] x, double[][] values, double violation) {}
