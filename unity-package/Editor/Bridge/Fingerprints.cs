#nullable enable
using System;
using System.IO;
using System.Security.Cryptography;

namespace UnityMcpNative
{
    /// <summary>Computes SHA-256 hashes as lower-case hexadecimal text.</summary>
    internal static class Fingerprints
    {
        /// <summary>Returns null if the file cannot be read. It does not lock the file, so other programs can go on writing to it.</summary>
        public static string? OfFile(string path)
        {
            try
            {
                using var content = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
                using var hasher = SHA256.Create();
                return BitConverter.ToString(hasher.ComputeHash(content)).Replace("-", "").ToLowerInvariant();
            }
            catch (Exception unreadable) when (unreadable is IOException or UnauthorizedAccessException or ArgumentException)
            {
                return null;
            }
        }
    }
}
