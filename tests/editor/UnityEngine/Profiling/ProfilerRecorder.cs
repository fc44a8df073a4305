using System;
using System.Collections.Generic;
using Unity.Profiling.LowLevel;
using Unity.Profiling.LowLevel.Unsafe;

namespace Unity.Profiling
{
    public enum ProfilerMarkerDataUnit : byte { Bytes = 2 }

    [Flags]
    public enum ProfilerRecorderOptions { StartImmediately = 1, Default = 24 }

    public readonly struct ProfilerCategory
    {
        internal ProfilerCategory(string name) => Name = name;

        public string Name { get; }
    }

    /// <summary>The only counter is Memory's "GC Used Memory", and it has its samples at once.</summary>
    public struct ProfilerRecorder : IDisposable
    {
        private int samples;

        public ProfilerRecorder(ProfilerRecorderHandle statHandle, int capacity = 1, ProfilerRecorderOptions options = ProfilerRecorderOptions.Default) =>
            samples = options.HasFlag(ProfilerRecorderOptions.StartImmediately) ? capacity : -1;

        public bool Valid => samples != 0;
        public int Count => IfValid(Math.Max(0, samples));
        public long LastValue => IfValid(GC.GetTotalMemory(false));
        public double LastValueAsDouble => LastValue;
        public ProfilerMarkerDataType DataType => IfValid(ProfilerMarkerDataType.Int64);
        public ProfilerMarkerDataUnit UnitType => IfValid(ProfilerMarkerDataUnit.Bytes);

        public void Dispose() => samples = 0;

        private T IfValid<T>(T value) => Valid ? value : throw new InvalidOperationException("The recorder is not valid.");
    }
}

namespace Unity.Profiling.LowLevel
{
    [Flags]
    public enum MarkerFlags : ushort { Counter = 128 }

    public enum ProfilerMarkerDataType : byte { Int64 = 4, Float = 6, Double = 7 }
}

namespace Unity.Profiling.LowLevel.Unsafe
{
    public readonly struct ProfilerRecorderDescription
    {
        internal ProfilerRecorderDescription(string category, string name) => (Category, Name, Flags, UnitType) = (new ProfilerCategory(category), name, MarkerFlags.Counter, ProfilerMarkerDataUnit.Bytes);

        public string Name { get; }
        public ProfilerCategory Category { get; }
        public MarkerFlags Flags { get; }
        public ProfilerMarkerDataUnit UnitType { get; }
    }

    public readonly struct ProfilerRecorderHandle
    {
        public static void GetAvailable(List<ProfilerRecorderHandle> outRecorderHandleList) => outRecorderHandleList.Add(default);
        public static ProfilerRecorderDescription GetDescription(ProfilerRecorderHandle handle) => new ProfilerRecorderDescription("Memory", "GC Used Memory");
    }
}
