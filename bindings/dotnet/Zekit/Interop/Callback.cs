namespace Zekit.Interop;

/// <summary>
/// A user's objective, as C's user_data. Problems, optimizers and calls hold it, and C only a weak reference, so a
/// delegate that captures its own optimizer does not keep both alive for ever.
/// </summary>
internal sealed unsafe class Callback
{
    private readonly Delegate _function;
    private readonly List<CallScope> _calls = [];
    private readonly WeakRoot _root;

    public Callback(Delegate function, [CallerArgumentExpression(nameof(function))] string name = "")
    {
        ArgumentNullException.ThrowIfNull(function, name);
        (_function, _root) = (function, new(this));
    }

    public void* UserData => (void*)_root.DangerousGetHandle();

    public void Enter(CallScope call)
    {
        lock (_calls)
        {
            _calls.Add(call);
        }
    }

    public void Leave(CallScope call)
    {
        lock (_calls)
        {
            _calls.Remove(call);
        }
    }

    [UnmanagedCallersOnly]
    public static int OnBatch(void* userData, double* points, nint count, nint dimensions, double* values)
    {
        Callback self = From(userData);
        try
        {
            ((BatchObjective)self._function)(Span(points, count * dimensions), Span(values, count));
            return 0;
        }
        catch (Exception exception)
        {
            return self.Fail(exception, values, count);
        }
    }

    [UnmanagedCallersOnly]
    public static int OnRows(
        void* userData, double* points, nint count, nint dimensions, double* values, nint objectives,
        double* constraints, nint declared) =>
        From(userData).Evaluate(points, count * dimensions, values, count * objectives, constraints, count * declared);

    [UnmanagedCallersOnly]
    public static int OnValue(
        void* userData, double* x, nint dimensions, double* values, nint objectives, double* constraints, nint declared)
    {
        Callback self = From(userData);
        try
        {
            if (objectives != 1 || declared != 0)
            {
                throw new ArgumentException(
                    "A function that returns one number cannot give the objectives and constraints that are declared.");
            }
            // Only an Objective is given this entry point, and a checked cast would be paid for at every point.
            *values = Unsafe.As<Objective>(self._function)(Span(x, dimensions));
            return 0;
        }
        catch (Exception exception)
        {
            return self.Fail(exception, values, objectives);
        }
    }

    [UnmanagedCallersOnly]
    public static int OnPoint(
        void* userData, double* x, nint dimensions, double* values, nint objectives, double* constraints, nint declared) =>
        From(userData).Evaluate(x, dimensions, values, objectives, constraints, declared);

    [UnmanagedCallersOnly]
    public static int OnBuffers(
        void* userData, nint queue, nint points, nint count, nint dimensions, nint values, nint objectives,
        nint constraints, nint declared)
    {
        Callback self = From(userData);
        try
        {
            ((Action<LentBatch>)self._function)(
                new(queue, points, count, dimensions, values, objectives, constraints, declared));
            return 0;
        }
        catch (Exception exception)
        {
            return self.Fail(exception, null, 0);
        }
    }

    // The handle is always a WeakRoot's.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Callback From(void* userData) => Unsafe.As<Callback>(GCHandle.FromIntPtr((nint)userData).Target!);

    private static Span<double> Span(double* values, nint length) => new(values, checked((int)length));

    private int Evaluate(double* x, nint length, double* values, nint valueCount, double* constraints, nint declared)
    {
        try
        {
            ((Evaluation)_function)(Span(x, length), Span(values, valueCount), Span(constraints, declared));
            return 0;
        }
        catch (Exception exception)
        {
            return Fail(exception, values, valueCount);
        }
    }

    private int Fail(Exception exception, double* values, nint count)
    {
        // The batch is counted, and a value that was left half made must not become the best.
        for (nint index = 0; index < count; index++)
        {
            values[index] = double.NaN;
        }
        lock (_calls)
        {
            CallScope? caller = CallScope.Current?.Objective == this ? CallScope.Current : _calls is [var only] ? only : null;
            if (caller is null)
            {
                _calls.ForEach(call => call.Suspect(exception));
            }
            caller?.Fail(exception);
        }
        return 1;
    }

    private sealed class WeakRoot : SafeHandle
    {
        public WeakRoot(object target) : base(0, ownsHandle: true) =>
            SetHandle((nint)GCHandle.Alloc(target, GCHandleType.WeakTrackResurrection));

        public override bool IsInvalid => handle == 0;

        protected override bool ReleaseHandle()
        {
            GCHandle.FromIntPtr(handle).Free();
            return true;
        }
    }
}

/// <summary>The arguments of a zekit_device_callback.</summary>
internal readonly record struct LentBatch(
    nint Queue, nint Points, nint Count, nint Dimensions, nint Values, nint Objectives, nint Constraints, nint Declared);
