using System;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum TextureFormat
    {
        RGB24 = 3,
        RGBA32 = 4,
    }

    /// <summary>One that was imported has no pixels.</summary>
    public sealed class Texture2D : Texture
    {
        private Color32[]? pixels;

        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain)
        {
            CreateNativeObject();
            (m_Width, m_Height, pixels) = (width, height, new Color32[width * height]);
        }

        internal Texture2D() { }

        public Color32[] GetPixels32() => Alive(pixels)?.ToArray() ?? throw new NotSupportedException($"{this} has no pixels in the stand-in Editor.");

        public void SetPixels32(Color32[] colors) => pixels = Alive(colors).ToArray();

        /// <summary>Only the whole of a texture of the same size.</summary>
        public void ReadPixels(Rect source, int destX, int destY) => SetPixels32(RenderTexture.active!.Pixels);

        internal void Load(byte[] png) => (m_Width, m_Height, pixels) = Png.Decode(Alive(png));
    }

    public enum SpriteAlignment { Center, TopLeft, TopCenter, TopRight, LeftCenter, RightCenter, BottomLeft, BottomCenter, BottomRight, Custom }

    public enum SpriteMeshType { FullRect = 0, Tight = 1 }

    public sealed class Sprite : Object
    {
        internal Sprite() { }
    }

    public static class ImageConversion
    {
        public static byte[] EncodeToPNG(this Texture2D tex) => Png.Encode(tex.width, tex.height, tex.GetPixels32());

        public static byte[] EncodeToJPG(this Texture2D tex, int quality) => throw new DeclaredOnlyException();

        /// <summary>Only a file that EncodeToPNG wrote.</summary>
        public static bool LoadImage(this Texture2D tex, byte[] data)
        {
            tex.Load(data);
            return true;
        }
    }
}
