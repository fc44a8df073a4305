using System.Linq;
using StandIn;

namespace UnityEditorInternal
{
    public class InternalEditorUtility
    {
        internal InternalEditorUtility() { }

        /// <summary>An Editor that an agent drives is nearly always in the background.</summary>
        public static bool isApplicationActive => Native.OnMainThread(false);

        public static bool CurrentThreadIsMainThread() => Native.IsMainThread;

        public static string[] tags => Native.OnMainThread(TagManager.Current).AllTags.ToArray();

        /// <summary>Only those that have a name.</summary>
        public static string[] layers => Native.OnMainThread(TagManager.Current).layers.Where(layer => layer.Length > 0).ToArray();

        public static void AddTag(string tag)
        {
            if (!tags.Contains(tag))
                TagManager.Current.tags.Add(tag);
        }

        public static void RemoveTag(string tag) => Native.OnMainThread(TagManager.Current).tags.Remove(tag);
    }
}
