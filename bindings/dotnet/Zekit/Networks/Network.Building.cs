namespace Zekit;

/// <summary>How neurons' equations are integrated.</summary>
public enum Integrator
{
    /// <summary>Exactly, for linear equations.</summary>
    Exact,
    /// <summary>Euler's method.</summary>
    Euler,
    /// <summary>Each variable exactly, with the others held.</summary>
    ExponentialEuler,
    /// <summary>Runge-Kutta of the second order.</summary>
    RK2,
    /// <summary>Runge-Kutta of the fourth order.</summary>
    RK4,
}

/// <summary>Which pairs of neurons get a synapse.</summary>
public sealed record ConnectionRule
{
    private ConnectionRule(string name, double amount = 0) => (Name, Amount) = (name, amount);

    /// <summary>Each source with the target in the same place.</summary>
    public static ConnectionRule OneToOne { get; } = new("one_to_one");

    /// <summary>Every pair.</summary>
    public static ConnectionRule AllToAll { get; } = new("all_to_all");

    /// <summary>Its name in the C API.</summary>
    public string Name { get; }

    /// <summary>Its probability or degree.</summary>
    public double Amount { get; }

    /// <summary>Each pair, with a probability.</summary>
    public static ConnectionRule Probability(double probability) => new("probability", probability);

    /// <summary>So many different sources for each target.</summary>
    public static ConnectionRule InDegree(int sources) => new("in_degree", sources);

    /// <summary>So many different targets for each source.</summary>
    public static ConnectionRule OutDegree(int targets) => new("out_degree", targets);
}

public sealed unsafe partial class Network
{
    /// <summary>Adds a population, in Brian2's notation. Variables start at 0, and any other name is a parameter.</summary>
    /// <param name="name">What paths call it.</param>
    /// <param name="size">How many neurons it has.</param>
    /// <param name="equations">Lines such as "dv/dt = (I - v)/tau", or a model such as "lif" or "izhikevich".</param>
    /// <param name="threshold">Such as "v > -50".</param>
    /// <param name="reset">Such as "v = -60; u += d".</param>
    /// <param name="refractory">A time, as in "5", or a condition that keeps it going, as in "v > -40".</param>
    /// <param name="eachStep">Statements that follow the threshold's test.</param>
    /// <param name="method">By default it is exact if the equations are linear, and otherwise Euler's.</param>
    public Population AddNeurons(
        string name, int size, string? equations, string? threshold = null, string? reset = null, string? refractory = null,
        string? eachStep = null, Integrator? method = null)
    {
        string? integrator = method == Integrator.ExponentialEuler ? "exponential_euler" : method?.Name();
        Check(zekit_network_add_neurons(Handle, name, Size(size), equations, threshold, reset, refractory, eachStep, integrator));
        return new(this, name);
    }

    /// <summary>Adds sources that fire at random. Their parameter "hertz" can be set as any other.</summary>
    public Population AddPoisson(string name, int size, double hertz)
    {
        Check(zekit_network_add_poisson(Handle, name, Size(size), hertz));
        return new(this, name);
    }

    /// <summary>Adds sources that fire when <see cref="SpikeList.SetSpikes"/> says.</summary>
    public SpikeList AddSpikeList(string name, int size)
    {
        Check(zekit_network_add_spike_list(Handle, name, Size(size)));
        return new(this, name);
    }

    /// <summary>Adds a projection. Its parameter "delay", in ms, is 0 unless it is set before the first step.</summary>
    /// <param name="name">What paths call it.</param>
    /// <param name="source">A population, or part of one.</param>
    /// <param name="target">The same.</param>
    /// <param name="rule">Which pairs get a synapse.</param>
    /// <param name="onPre">What an arriving spike does, such as "ge += w".</param>
    /// <param name="onPost">What a spike of the target does.</param>
    /// <param name="equations">Lines such as "w : 1", or the model "stdp" or "stdp_multiplicative".</param>
    /// <param name="autapses">Whether a neuron may connect to itself, as it may in Brian2.</param>
    public Projection Connect(
        string name, Population source, Population target, ConnectionRule rule, string? onPre = null, string? onPost = null,
        string? equations = null, bool autapses = true)
    {
        ArgumentNullException.ThrowIfNull(rule);
        Check(zekit_network_connect(
            Handle, name, PathOf(source), PathOf(target), rule.Name, rule.Amount, autapses ? 1 : 0, equations, onPre, onPost));
        return new(this, name);
    }

    /// <summary>
    /// Adds a projection with a synapse from each of <paramref name="sources"/> to the same entry of
    /// <paramref name="targets"/>. Both count from the start of their part, and the synapses keep this order.
    /// </summary>
    public Projection Connect(
        string name, Population source, Population target, ReadOnlySpan<int> sources, ReadOnlySpan<int> targets,
        string? onPre = null, string? onPost = null, string? equations = null)
    {
        Match(targets.Length, sources.Length);
        fixed (uint* from = Indices(sources), to = Indices(targets))
        {
            Check(zekit_network_connect_list(
                Handle, name, PathOf(source), PathOf(target), from, to, sources.Length, equations, onPre, onPost));
        }
        return new(this, name);
    }

    /// <summary>Another network's population may have the name of one of these.</summary>
    private string PathOf(Population population, [CallerArgumentExpression(nameof(population))] string name = "")
    {
        ArgumentNullException.ThrowIfNull(population, name);
        return population.Network == this
            ? population.Path
            : throw new ArgumentException($"The population {population.Path} belongs to another network.", name);
    }
}
