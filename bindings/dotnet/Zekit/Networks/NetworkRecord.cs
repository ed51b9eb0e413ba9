namespace Zekit;

/// <summary>Spikes in order of time, in ms. Neurons count from the start of their whole population.</summary>
public sealed record Spikes(double[] Times, int[] Neurons, int[] Copies)
{
    /// <summary>How many there are.</summary>
    public int Count => Times.Length;
}

/// <summary>Samples and their times in ms. Values are indexed by time, then copy, then neuron or synapse.</summary>
public sealed record Samples(double[] Times, double[,,] Values)
{
    /// <summary>How many times there are.</summary>
    public int Count => Times.Length;
}

/// <summary>Something that a network records, until it is stopped.</summary>
public abstract unsafe class NetworkRecord
{
    private protected NetworkRecord(Network network, string path, long every)
    {
        // To the library, 0 means to stop.
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(every);
        (Network, Path) = (network, path);
        Check(zekit_network_record(network.Handle, path, (ulong)every));
    }

    /// <summary>Such as "cells.spikes".</summary>
    public string Path { get; }

    /// <summary>How many spikes or samples it has now.</summary>
    public long Count => Sizes.Count;

    private protected Network Network { get; }

    private protected (nint Count, nint Rows, nint Columns) Sizes
    {
        get
        {
            nint count, rows, columns;
            Check(zekit_network_record_shape(Network.Handle, Path, &count, &rows, &columns));
            return (count, rows, columns);
        }
    }

    /// <summary>Stops recording, and forgets what was recorded.</summary>
    public void Stop() => Check(zekit_network_record(Network.Handle, Path, 0));
}

/// <summary>Every spike of a population.</summary>
public sealed unsafe class SpikeRecord : NetworkRecord
{
    internal SpikeRecord(Network network, string path) : base(network, path, 1)
    {
    }

    /// <summary>Copies out the spikes so far.</summary>
    public Spikes Read()
    {
        nint count = Sizes.Count;
        var spikes = new Spikes(new double[count], new int[count], new int[count]);
        fixed (double* times = spikes.Times)
        fixed (int* neurons = spikes.Neurons, copies = spikes.Copies)
        {
            Check(zekit_network_spikes(Network.Handle, Path, times, (uint*)neurons, (uint*)copies, count));
        }
        return spikes;
    }
}

/// <summary>A value or a rate, at regular times.</summary>
public sealed unsafe class SampleRecord : NetworkRecord
{
    internal SampleRecord(Network network, string path, long every) : base(network, path, every)
    {
    }

    /// <summary>Copies out the samples so far.</summary>
    public Samples Read()
    {
        (nint count, nint rows, nint columns) = Sizes;
        var samples = new Samples(new double[count], new double[count, rows, columns]);
        fixed (double* times = samples.Times, values = samples.Values)
        {
            Check(zekit_network_samples(Network.Handle, Path, times, count, values, (nint)samples.Values.LongLength));
        }
        return samples;
    }
}
