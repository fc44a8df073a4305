#nullable enable
using System;
using System.ComponentModel;
using System.Runtime.InteropServices;

namespace UnityMcpNative
{
    /// <summary>
    /// Loads a library by its path. A library is never unloaded, because its threads outlive this script domain. Each system has
    /// its own class, because Mono searches the disk for every library that a method names, even in a branch that never runs.
    /// </summary>
    internal abstract class OsLibrary
    {
        private const int ResolveNow = 2;

        public static readonly bool IsWindows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);
        public static readonly bool IsMac = RuntimeInformation.IsOSPlatform(OSPlatform.OSX);

        /// <summary>Loading the same path again returns the same instance, whose server is still running.</summary>
        public static NativeMethods Load(string path)
        {
            OsLibrary system = IsWindows ? new Windows() : IsMac ? new Mac() : (OsLibrary)new Linux();
            IntPtr library = system.Open(path);
            if (library == IntPtr.Zero)
                throw new BridgeException($"The system cannot load {path} ({system.LastError() ?? "no reason given"}). Install a package that was built for this system.");

            return new NativeMethods(name =>
            {
                IntPtr export = system.Find(library, Utf8(name));
                return export != IntPtr.Zero ? export : throw new BridgeException($"{path} has no export {name}. Install the package again.");
            });
        }

        protected abstract IntPtr Open(string path);

        protected abstract IntPtr Find(IntPtr library, byte[] name);

        protected abstract string? LastError();

        private static byte[] Utf8(string text) => System.Text.Encoding.UTF8.GetBytes(text + "\0");

        private sealed class Windows : OsLibrary
        {
            private int errorCode;

            protected override IntPtr Open(string path)
            {
                IntPtr library = LoadLibraryW(path);
                errorCode = Marshal.GetLastWin32Error();
                return library;
            }

            protected override IntPtr Find(IntPtr library, byte[] name) => GetProcAddress(library, name);

            protected override string LastError() => new Win32Exception(errorCode).Message;

            [DllImport("kernel32", CharSet = CharSet.Unicode, ExactSpelling = true, SetLastError = true)]
            private static extern IntPtr LoadLibraryW(string path);

            [DllImport("kernel32", ExactSpelling = true)]
            private static extern IntPtr GetProcAddress(IntPtr library, byte[] name);
        }

        private abstract class Unix : OsLibrary
        {
            private string? error;

            protected sealed override IntPtr Open(string path)
            {
                // The first call to a DllImport method loads libraries itself, which would clear the error. So that
                // call is made in advance.
                TakeError();
                IntPtr library = Open(Utf8(path));
                if (library == IntPtr.Zero)
                    error = TakeError();
                return library;
            }

            protected sealed override string? LastError() => error;

            protected abstract IntPtr Open(byte[] path);

            protected abstract string? TakeError();
        }

        private sealed class Mac : Unix
        {
            private const string Loader = "/usr/lib/libSystem.dylib";

            protected override IntPtr Open(byte[] path) => dlopen(path, ResolveNow);

            protected override IntPtr Find(IntPtr library, byte[] name) => dlsym(library, name);

            protected override string? TakeError() => Marshal.PtrToStringAnsi(dlerror());

            [DllImport(Loader)]
            private static extern IntPtr dlopen(byte[] path, int flags);

            [DllImport(Loader)]
            private static extern IntPtr dlsym(IntPtr library, byte[] name);

            [DllImport(Loader)]
            private static extern IntPtr dlerror();
        }

        private sealed class Linux : Unix
        {
            private const string Loader = "libdl.so.2";

            protected override IntPtr Open(byte[] path) => dlopen(path, ResolveNow);

            protected override IntPtr Find(IntPtr library, byte[] name) => dlsym(library, name);

            protected override string? TakeError() => Marshal.PtrToStringAnsi(dlerror());

            [DllImport(Loader)]
            private static extern IntPtr dlopen(byte[] path, int flags);

            [DllImport(Loader)]
            private static extern IntPtr dlsym(IntPtr library, byte[] name);

            [DllImport(Loader)]
            private static extern IntPtr dlerror();
        }
    }
}
