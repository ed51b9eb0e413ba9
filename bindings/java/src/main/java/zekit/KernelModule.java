package zekit;

import java.util.List;

/** Kernels that were built together, for one device. */
public final class KernelModule extends Resource {
    KernelModule(long handle) {
        super(handle, Native::zekit_module_free);
    }

    public synchronized List<String> kernelNames() {
        return Convert.list(
                Native.zekit_module_kernel_count(this),
                i -> Native.zekit_module_kernel_info(this, i));
    }

    /** One of its kernels, which needs its arguments and its {@link Kernel#items(long) items}. */
    public Kernel kernel(String name) {
        return new Kernel(Native.zekit_module_kernel(this, name));
    }

    /** The module as machine code, which builds much faster on the same kind of device. */
    public synchronized byte[] nativeBinary() {
        try (var frame = new Frame()) {
            Native.zekit_module_native_binary(this, frame.out(0), frame.out(1));
            return frame.asBytes(0);
        }
    }
}
