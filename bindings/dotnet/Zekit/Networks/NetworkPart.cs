namespace Zekit;

/// <summary>A population or a projection, or a range of one. It lasts as long as its network.</summary>
public abstract class NetworkPart
{
    private readonly long _start;

    private protected NetworkPart(Network network, string name) => (Network, Name, Path) = (network, name, name);

    private protected NetworkPart(NetworkPart whole, Range range) : this(whole.Network, whole.Name)
    {
        long size = whole.Count;
        (long start, long end) = (Resolve(range.Start), Resolve(range.End));
        if (start < 0 || start > end || end > size)
        {
            throw new ArgumentOutOfRangeException(nameof(range), $"{range} is no range of the {size} in {whole.Path}.");
        }
        _start = whole._start + start;
        Path = FormattableString.Invariant($"{Name}[{_start}:{whole._start + end}]");

        long Resolve(Index index) => index.IsFromEnd ? size - index.Value : index.Value;
    }

    /// <summary>The network that it belongs to.</summary>
    public Network Network { get; }

    /// <summary>The name of the whole population or projection.</summary>
    public string Name { get; }

    /// <summary>Such as "cells" or "cells[10:20]".</summary>
    public string Path { get; }

    /// <summary>How many neurons or synapses it has in each copy.</summary>
    public long Count => Network.ShapeOf(Path).Size;

    /// <summary>Sets a variable or a parameter of every neuron or synapse, before or between runs.</summary>
    public void Set(string name, double value) => Network.Set(PathTo(name), value);

    /// <inheritdoc cref="Network.Set(string, ReadOnlySpan{double})"/>
    public void Set(string name, ReadOnlySpan<double> values) => Network.Set(PathTo(name), values);

    /// <inheritdoc cref="Network.Set(string, double[,])"/>
    public void Set(string name, double[,] values) => Network.Set(PathTo(name), values);

    /// <inheritdoc cref="Network.Set(string, string)"/>
    public void Set(string name, string formula) => Network.Set(PathTo(name), formula);

    /// <inheritdoc cref="Network.Get(string)"/>
    public double[] Get(string name) => Network.Get(PathTo(name));

    /// <inheritdoc cref="Network.Get(string, Span{double})"/>
    public void Get(string name, Span<double> values) => Network.Get(PathTo(name), values);

    /// <summary>Records from now on anything that <see cref="Get(string)"/> reads, once in so many steps.</summary>
    public SampleRecord Record(string name, long every = 1) => new(Network, PathTo(name), every);

    /// <summary>Its <see cref="Path"/>.</summary>
    public override string ToString() => Path;

    private protected Range Extent => (int)_start..(int)(_start + Count);

    private protected string PathTo(string name) => $"{Path}.{name}";
}

/// <summary>Neurons, or sources of spikes.</summary>
public class Population : NetworkPart
{
    internal Population(Network network, string name) : base(network, name)
    {
    }

    private Population(Population whole, Range range) : base(whole, range)
    {
    }

    /// <summary>Some of its neurons, as in <c>cells[..320]</c>.</summary>
    public Population this[Range range] => new(this, range);

    /// <summary>Records every spike from now on.</summary>
    public SpikeRecord RecordSpikes() => new(Network, PathTo("spikes"));

    /// <summary>Records from now on the mean rate in Hz, over each so many steps.</summary>
    public SampleRecord RecordRate(long every = 1) => Record("rate", every);

    /// <summary>Makes a parameter vary in time. Each value holds for an interval in ms, and the last for ever.</summary>
    public void SetSeries(string name, ReadOnlySpan<double> values, double interval) =>
        SetSeries(name, values, values.Length, 1, interval);

    /// <summary>The same, with a row for each interval and a column for each neuron.</summary>
    public void SetSeries(string name, double[,] values, double interval) =>
        SetSeries(name, Flat(values), Height(values), Width(values), interval);

    private unsafe void SetSeries(string name, ReadOnlySpan<double> values, int rows, int columns, double interval)
    {
        fixed (double* input = values)
        {
            Check(zekit_network_set_series(Network.Handle, PathTo(name), input, rows, columns, interval));
        }
    }
}

/// <summary>Sources that fire at given times.</summary>
public sealed class SpikeList : Population
{
    internal SpikeList(Network network, string name) : base(network, name)
    {
    }

    /// <summary>Replaces the spikes that are yet to be fired. Times are in ms from the network's start.</summary>
    public unsafe void SetSpikes(ReadOnlySpan<int> neurons, ReadOnlySpan<double> times)
    {
        Match(times.Length, neurons.Length);
        fixed (uint* who = Indices(neurons))
        fixed (double* when = times)
        {
            Check(zekit_network_set_spikes(Network.Handle, Name, who, when, times.Length));
        }
    }
}

/// <summary>The synapses between two populations.</summary>
public sealed class Projection : NetworkPart
{
    internal Projection(Network network, string name) : base(network, name)
    {
    }

    private Projection(Projection whole, Range range) : base(whole, range)
    {
    }

    /// <summary>Some of its synapses.</summary>
    public Projection this[Range range] => new(this, range);

    /// <summary>The two ends of each synapse, counted from the starts of the parts that were connected.</summary>
    public unsafe (int[] Sources, int[] Targets) GetSynapses()
    {
        int[] sources = new int[Network.ShapeOf(Name).Size], targets = new int[sources.Length];
        fixed (int* from = sources, to = targets)
        {
            Check(zekit_network_synapses(Network.Handle, Name, (uint*)from, (uint*)to, sources.Length));
        }
        return Path == Name ? (sources, targets) : (sources[Extent], targets[Extent]);
    }
}
