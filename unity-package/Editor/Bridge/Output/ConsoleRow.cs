#nullable enable
using System;
using System.Reflection;
using UnityEngine;
using static UnityMcpNative.UnityInternals;

namespace UnityMcpNative
{
    /// <summary>One entry of Unity's Console.</summary>
    internal readonly struct ConsoleRow
    {
        // These are bits of the Console window's flags and of an entry's mode.
        private const int Collapse = 1;
        private const int ShownLevels = (1 << 7) | (1 << 8) | (1 << 9);
        private const int ErrorModes = 1 | (1 << 4) | (1 << 6) | (1 << 8) | (1 << 11) | (1 << 20);
        private const int AssertModes = (1 << 1) | (1 << 21);
        private const int ExceptionModes = 1 << 17;
        private const int WarningModes = (1 << 7) | (1 << 9) | (1 << 12);

        private readonly object entry;

        private ConsoleRow(object entry) => this.entry = entry;

        /// <summary>The message, followed by the stack trace.</summary>
        public string Text => (string?)LogEntry.Message!.GetValue(entry) ?? "";

        public string Message => Text.Substring(0, StackTraceStart).TrimEnd('\n');
        public string StackTrace => Text.Substring(StackTraceStart).TrimStart('\n');
        public string File => (string?)LogEntry.File?.GetValue(entry) ?? "";
        public int Line => Number(LogEntry.Line);
        public int Column => Number(LogEntry.Column);
        public int Mode => Number(LogEntry.Mode);

        public LogType Type => Mode switch
        {
            var mode when (mode & ExceptionModes) != 0 => LogType.Exception,
            var mode when (mode & AssertModes) != 0 => LogType.Assert,
            var mode when (mode & ErrorModes) != 0 => LogType.Error,
            var mode when (mode & WarningModes) != 0 => LogType.Warning,
            _ => LogType.Log,
        };

        /// <summary>
        /// The id of the entry's context object, in the format of <see cref="ObjectIds"/>. It is "0" if there is no such object.
        /// </summary>
        public string ObjectId => ObjectIds.OfBoxed(LogEntry.ObjectId?.GetValue(entry));

        private int StackTraceStart => Number(LogEntry.StackTraceStart) is > 0 and var start ? Math.Min(start, Text.Length) : Text.Length;

        /// <summary>Call this only inside <see cref="WithAll"/>.</summary>
        public static ConsoleRow At(int row)
        {
            object entry = Activator.CreateInstance(LogEntry.Message!.DeclaringType!)!;
            LogEntries.GetEntry!.Invoke(null, new[] { row, entry });
            return new ConsoleRow(entry);
        }

        /// <summary>Turns the Console window's filters off during the read, because Unity returns only the rows that the window shows.</summary>
        /// <param name="read">Receives the number of rows.</param>
        /// <returns>False if this version of Unity lacks the internal members that are needed.</returns>
        public static bool WithAll(Action<int> read)
        {
            if (LogEntries.Flags?.GetMethod?.Invoke(null, null) is not int flags || LogEntries.GetSearch is null || LogEntries.SetSearch is null || LogEntries.End is null)
                return false;

            string search = LogEntries.GetSearch() ?? "";
            int lifted = (flags | ShownLevels) & ~Collapse;
            try
            {
                ChangeFlags(flags, lifted);
                if (search.Length > 0)
                    LogEntries.SetSearch("");
                int count = LogEntries.Start!();
                try
                {
                    read(count);
                    return true;
                }
                finally
                {
                    LogEntries.End();
                }
            }
            finally
            {
                ChangeFlags(lifted, flags);
                if (search.Length > 0)
                    LogEntries.SetSearch(search);
            }
        }

        private int Number(FieldInfo? field) => field?.GetValue(entry) as int? ?? 0;

        /// <summary>Changes one bit at a time, as the Console window does.</summary>
        private static void ChangeFlags(int from, int to)
        {
            for (int bit = 1; bit <= ShownLevels; bit <<= 1)
            {
                if ((from & bit) != (to & bit))
                    LogEntries.SetFlag!(bit, (to & bit) != 0);
            }
        }
    }
}
