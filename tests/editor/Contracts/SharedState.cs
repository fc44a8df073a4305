using System;
using System.Runtime.InteropServices;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace StandIn
{
    /// <summary>
    /// What every tick reads or writes. It sits in unmanaged memory, so each domain's copy of this
    /// object sees the same values without a call between domains.
    /// </summary>
    [Serializable]
    public sealed unsafe class SharedState
    {
        private readonly IntPtr address = Marshal.AllocHGlobal(sizeof(Fields));
        private readonly IntPtr wakeHandle;

        [NonSerialized]
        private AutoResetEvent? wake = new AutoResetEvent(false);

        public SharedState()
        {
            Values = default;
            wakeHandle = wake.SafeWaitHandle.DangerousGetHandle();
        }

        public long Ticks => Interlocked.Read(ref Values.Ticks);
        public long Signals => Interlocked.Read(ref Values.Signals);

        public bool HostHasWork
        {
            get => Volatile.Read(ref Values.HostHasWork);
            set => Volatile.Write(ref Values.HostHasWork, value);
        }

        public ref bool IsCompiling => ref Values.IsCompiling;
        public ref bool CompilationFailed => ref Values.CompilationFailed;
        public ref bool IsPlaying => ref Values.IsPlaying;
        public ref bool WantsToPlay => ref Values.WantsToPlay;
        public ref bool IsPaused => ref Values.IsPaused;
        public ref int ReloadLocks => ref Values.ReloadLocks;
        public ref int AutoRefreshLocks => ref Values.AutoRefreshLocks;

        private ref Fields Values => ref *(Fields*)address;

        private AutoResetEvent WakeEvent =>
            wake ??= new AutoResetEvent(false) { SafeWaitHandle = new SafeWaitHandle(wakeHandle, ownsHandle: false) };

        public void CountTick() => Interlocked.Increment(ref Values.Ticks);

        /// <summary>Objects made in memory have negative, even ids in Unity.</summary>
        public int NextInstanceId() => Interlocked.Add(ref Values.LastInstanceId, -2);

        public void SignalTick()
        {
            Interlocked.Increment(ref Values.Signals);
            WakeEvent.Set();
        }

        public void WakeHost()
        {
            HostHasWork = true;
            WakeEvent.Set();
        }

        public void WaitForWake(int milliseconds) => WakeEvent.WaitOne(milliseconds);

        private struct Fields
        {
            public long Ticks;
            public long Signals;
            public int LastInstanceId;
            public int ReloadLocks;
            public int AutoRefreshLocks;
            public bool HostHasWork;
            public bool IsCompiling;
            public bool CompilationFailed;
            public bool IsPlaying;
            public bool WantsToPlay;
            public bool IsPaused;
        }
    }
}
