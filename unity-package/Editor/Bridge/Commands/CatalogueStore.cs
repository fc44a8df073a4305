#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using UnityEditor;

namespace UnityMcpNative
{
    /// <summary>
    /// Keeps what discovery found in the session's state, where a reload reads it with no file access. What it found in the
    /// package is also written to a file, for the next time that the Editor starts.
    /// </summary>
    internal static class CatalogueStore
    {
        private const string Prefix = "UnityMcp.Catalogue.";
        private const string HasReadFileKey = Prefix + "HasReadFile";

        /// <summary>The keys that the file holds, each followed by a line break.</summary>
        private const string LastingKeysKey = Prefix + "LastingKeys";

        /// <summary>The values that the file lacks, if any. Reading them back from the session's state would copy them.</summary>
        private static Dictionary<string, string>? unwritten;

        /// <summary>The file has a checksum on its first line, and then each key and each value on a line.</summary>
        private static string FilePath => Path.Combine(ProjectFolders.Library, "UnityMcp", "built-in-commands.txt");

        public static string Get(string key) => SessionState.GetString(Prefix + key, "");

        /// <summary>The value must have no line break.</summary>
        public static void Set(string key, string value, bool outlastsEditor)
        {
            SessionState.SetString(Prefix + key, value);
            if (!outlastsEditor)
                return;

            (unwritten ??= new Dictionary<string, string>())[key] = value;
            string keys = SessionState.GetString(LastingKeysKey, "");
            if (!("\n" + keys).Contains("\n" + key + "\n"))
                SessionState.SetString(LastingKeysKey, keys + key + "\n");
        }

        public static void ReadFileOnce()
        {
            if (!SessionState.GetBool(HasReadFileKey, false))
                IgnoringFileErrors(ReadFile);
        }

        public static void WriteFileIfOutdated()
        {
            if (unwritten != null)
                IgnoringFileErrors(WriteFile);
        }

        private static void ReadFile()
        {
            SessionState.SetBool(HasReadFileKey, true);
            string[] lines = File.Exists(FilePath) ? File.ReadAllLines(FilePath) : Array.Empty<string>();
            if (lines.Length % 2 == 0 || lines[0] != Checksum(lines))
                return;

            for (int line = 1; line < lines.Length; line += 2)
                Set(lines[line], lines[line + 1], outlastsEditor: true);
            unwritten = null;
        }

        private static void WriteFile()
        {
            var lines = new List<string> { "" };
            foreach (string key in SessionState.GetString(LastingKeysKey, "").TrimEnd('\n').Split('\n'))
                lines.AddRange(new[] { key, unwritten?.GetValueOrDefault(key) ?? Get(key) });
            unwritten = null;
            lines[0] = Checksum(lines.ToArray());
            AtomicFile.WriteText(FilePath, text =>
            {
                text.NewLine = "\n";
                lines.ForEach(text.WriteLine);
            });
        }

        /// <summary>Computes FNV-1a over every line but the first. A damaged description would keep the server from starting.</summary>
        private static string Checksum(string[] lines)
        {
            uint hash = 2166136261;
            for (int line = 1; line < lines.Length; line++)
            {
                foreach (char letter in lines[line])
                    hash = unchecked((hash ^ letter) * 16777619);
                hash = unchecked((hash ^ '\n') * 16777619);
            }

            return hash.ToString(CultureInfo.InvariantCulture);
        }

        private static void IgnoringFileErrors(Action action)
        {
            try
            {
                action();
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                // The file is only a cache. Without it, the commands are discovered again.
            }
        }
    }
}
