using System;
using StandIn;

namespace UnityEngine.Profiling
{
    public enum ProfilerArea { CPU, GPU, Rendering, Memory, Audio, Video, Physics, Physics2D, NetworkMessages, NetworkOperations, UI, UIDetails, GlobalIllumination, VirtualTexturing }

    /// <summary>It writes no log file and records no call stacks.</summary>
    public sealed class Profiler
    {
        private Profiler() { }

        public static bool enabled { get => ProfilerSession.IsOn("enabled"); set => ProfilerSession.Turn("enabled", value); }
        public static bool enableBinaryLog { get => ProfilerSession.IsOn("log"); set => ProfilerSession.Turn("log", value); }
        public static bool enableAllocationCallstacks { get => ProfilerSession.IsOn("callstacks"); set => ProfilerSession.Turn("callstacks", value); }
        public static string? logFile { get => ProfilerSession.Get("file") ?? ""; set => ProfilerSession.Set("file", value); }

        public static void BeginSample(string name) => ProfilerSession.Begin(name);
        public static void EndSample() => ProfilerSession.End();

        /// <summary>All of the stand-in's memory is managed.</summary>
        public static long GetTotalAllocatedMemoryLong() => GetMonoUsedSizeLong();
        public static long GetTotalReservedMemoryLong() => GetMonoHeapSizeLong();
        public static long GetMonoUsedSizeLong() => GC.GetTotalMemory(false);
        public static long GetMonoHeapSizeLong() => GC.GetTotalMemory(false);
        public static long GetAllocatedMemoryForGraphicsDriver() => 0;

        public static long GetRuntimeMemorySizeLong(Object o) => throw new NotSupportedException("The stand-in has no native memory to measure.");
    }
}

#if UNITY_2022_2_OR_NEWER
namespace Unity.Profiling.Memory
#else
namespace UnityEngine.Profiling.Memory.Experimental
#endif
{
    [Flags]
    public enum CaptureFlags : uint { ManagedObjects = 1, NativeObjects = 2, NativeAllocations = 4 }

#if UNITY_2022_2_OR_NEWER
    public static class MemoryProfiler
    {
#else
    public sealed class MemoryProfiler
    {
#endif
        public static void TakeSnapshot(string path, Action<string, bool> finishCallback, CaptureFlags captureFlags = CaptureFlags.ManagedObjects | CaptureFlags.NativeObjects) =>
            throw new NotSupportedException("The stand-in takes no memory snapshots.");
    }
}

namespace UnityEngine
{
    public struct FrameTiming
    {
        public double cpuFrameTime;
        public double gpuFrameTime;
        public uint syncInterval;
#if UNITY_2022_1_OR_NEWER
        public double cpuMainThreadFrameTime;
        public double cpuMainThreadPresentWaitTime;
        public double cpuRenderThreadFrameTime;
#endif
    }

    public static class FrameTimingManager
    {
        public static void CaptureFrameTimings() => throw new NotSupportedException("The stand-in presents no frames.");
        public static uint GetLatestTimings(uint numFrames, FrameTiming[] timings) => throw new NotSupportedException("The stand-in presents no frames.");
    }

    /// <summary>Nothing can turn it on, because the stand-in makes no draw calls.</summary>
    public static class FrameDebugger
    {
        public static bool enabled => false;
    }
}
