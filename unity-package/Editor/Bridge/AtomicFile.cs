#nullable enable
using System;
using System.IO;
using System.Text;
using System.Threading;

namespace UnityMcpNative
{
    /// <summary>
    /// Writes a file whole or not at all, without the native library, which may not be loaded yet.
    /// A text file of the user's is rewritten by the library instead: see <c>TextFiles</c> in the toolkit.
    /// </summary>
    internal static class AtomicFile
    {
        private const int MaxAttempts = 6;

        /// <summary>Replaces the file in one step, so that a crash leaves either the old content or the new.</summary>
        public static void Write(string path, byte[] content) => Write(path, file => file.Write(content, 0, content.Length));

        /// <summary>Writes UTF-8 piece by piece, because a long string makes Unity's managed heap grow for good.</summary>
        public static void WriteText(string path, Action<TextWriter> write) => Write(path, file =>
        {
            using var text = new StreamWriter(file, new UTF8Encoding(encoderShouldEmitUTF8Identifier: false));
            write(text);
        });

        public static void Write(string path, Action<Stream> write)
        {
            DirectoryInfo folder = Directory.CreateDirectory(Path.GetFullPath(Path.Combine(path, "..")));

            // The server recognizes this name, and deletes any such temporary file that a crash left behind.
            string draft = Path.Combine(folder.FullName, $".unity-mcp-{Guid.NewGuid():N}.tmp");
            try
            {
                using (FileStream file = File.Create(draft))
                    write(file);
                PutInPlace(draft, path);
            }
            finally
            {
                File.Delete(draft);
            }
        }

        /// <summary>Retries, because on Windows a virus scanner or an indexer can lock a new file for a moment.</summary>
        private static void PutInPlace(string draft, string path)
        {
            for (int attempt = 1; ; attempt++)
            {
                try
                {
                    if (File.Exists(path))
                        File.Replace(draft, path, null);
                    else
                        File.Move(draft, path);
                    return;
                }
                catch (Exception held) when (held is IOException or UnauthorizedAccessException && attempt < MaxAttempts)
                {
                    Thread.Sleep(10 * attempt);
                }
            }
        }
    }
}
