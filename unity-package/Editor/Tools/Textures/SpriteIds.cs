#nullable enable
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Other assets refer to a sprite by its texture's GUID and its own file id.</summary>
    internal static class SpriteIds
    {
        /// <summary>Returns the file id of each sprite that Unity has imported from the texture, by name.</summary>
        public static Dictionary<string, long> In(string path)
        {
            var ids = new Dictionary<string, long>();
            foreach (Sprite sprite in AssetDatabase.LoadAllAssetsAtPath(path).OfType<Sprite>())
            {
                if (AssetDatabase.TryGetGUIDAndLocalFileIdentifier(sprite, out _, out long id))
                    ids[ids.ContainsKey(sprite.name) ? $"{sprite.name} ({id})" : sprite.name] = id;
            }

            return ids;
        }

        /// <summary>
        /// Refuses to remove any sprite without leave. The server then searches the project for the sprites in the refusal's data,
        /// and repeats the call with allow_data_loss if nothing uses them.
        /// </summary>
        public static void GuardRemoval(string path, IEnumerable<KeyValuePair<string, long>> removed, bool allowsLoss)
        {
            var sprites = new JObject(removed.Select(sprite => new JProperty(sprite.Key, sprite.Value.ToString(CultureInfo.InvariantCulture))));
            if (sprites.Count > 0 && !allowsLoss)
            {
                throw new ToolException(
                    "would_lose_data",
                    $"This would remove {sprites.Count} sprites of '{path}', which other assets may use. To go ahead, repeat the call with allow_data_loss: true.",
                    new JObject { ["guid"] = AssetFiles.GuidOf(path), ["removed_sprites"] = sprites });
            }
        }
    }
}
