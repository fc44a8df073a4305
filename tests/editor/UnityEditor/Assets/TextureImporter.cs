using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using StandIn;
using UnityEngine;

#pragma warning disable CS0649 // Only the serializer writes some of the fields.

namespace UnityEditor
{
    public enum TextureImporterType { Default = 0, NormalMap = 1, GUI = 2, Sprite = 8 }

    public enum SpriteImportMode { None = 0, Single = 1, Multiple = 2 }

    public enum TextureImporterNPOTScale { None = 0, ToNearest = 1 }

    public enum TextureImporterCompression { Uncompressed = 0, Compressed = 1, CompressedHQ = 2, CompressedLQ = 3 }

    /// <summary>It holds settings, but only those for sprites change what is imported.</summary>
    public sealed class TextureImporter : AssetImporter
    {
        [SerializeField] private bool m_sRGBTexture = true;
        [SerializeField] private bool m_IsReadable;
        [SerializeField] private int m_TextureType;
        [SerializeField] private int m_SpriteMode;
        [SerializeField] private int m_NPOTScale = 1;
        [SerializeField] internal int m_SpriteMeshType = 1;
        [SerializeField] internal int m_Alignment;
        [SerializeField] private Vector2 m_SpritePivot = new Vector2(0.5f, 0.5f);
        [SerializeField] private float m_SpritePixelsToUnits = 100;
        [SerializeField] private PlatformSettings[] m_PlatformSettings = { new PlatformSettings() };
        [SerializeField] private SpriteSheet m_SpriteSheet = new SpriteSheet();

        internal TextureImporter() { }

        public bool sRGBTexture { get => Alive(m_sRGBTexture); set => Change(ref m_sRGBTexture, value); }
        public bool isReadable { get => Alive(m_IsReadable); set => Change(ref m_IsReadable, value); }
        public SpriteImportMode spriteImportMode { get => (SpriteImportMode)Alive(m_SpriteMode); set => Change(ref m_SpriteMode, (int)value); }
        public TextureImporterNPOTScale npotScale { get => (TextureImporterNPOTScale)Alive(m_NPOTScale); set => Change(ref m_NPOTScale, (int)value); }
        public Vector2 spritePivot { get => Alive(m_SpritePivot); set => Change(ref m_SpritePivot, value); }
        public float spritePixelsPerUnit { get => Alive(m_SpritePixelsToUnits); set => Change(ref m_SpritePixelsToUnits, value); }

        public TextureImporterCompression textureCompression
        {
            get => (TextureImporterCompression)Alive(m_PlatformSettings)[0].m_TextureCompression;
            set => Change(ref m_PlatformSettings[0].m_TextureCompression, (int)value);
        }

        public TextureImporterType textureType
        {
            get => (TextureImporterType)Alive(m_TextureType);
            set
            {
                Change(ref m_TextureType, (int)value);
                if (value == TextureImporterType.Sprite && spriteImportMode == SpriteImportMode.None)
                {
#if UNITY_2023_1_OR_NEWER
                    // Unity does this in native code. See discussions.unity.com/t/sprite-mode-default-to-multiple/921914.
                    spriteImportMode = SpriteImportMode.Multiple;
#else
                    spriteImportMode = SpriteImportMode.Single;
#endif
                }
            }
        }

        /// <summary>The name and the file id of each sprite to import. A slice that has no id is numbered by its position.</summary>
        internal IEnumerable<(string Name, long FileId)> Sprites => (textureType == TextureImporterType.Sprite ? spriteImportMode : SpriteImportMode.None) switch
        {
            SpriteImportMode.Single => new[] { (Path.GetFileNameWithoutExtension(assetPath), ObjectFile.MainIdOf(typeof(Sprite))) },
            SpriteImportMode.Multiple => m_SpriteSheet.m_Sprites.Select((slice, index) => (slice.m_Name, slice.m_InternalID != 0 ? slice.m_InternalID : ObjectFile.MainIdOf(typeof(Sprite)) + (2 * index))),
            _ => Array.Empty<(string, long)>(),
        };

        public void GetSourceTextureWidthAndHeight(out int width, out int height)
        {
            byte[] png = File.ReadAllBytes(AssetIndex.DiskPath(assetPath));
            int SizeAt(int offset) => png.Length >= 24 ? (png[offset + 2] << 8) | png[offset + 3] : throw new InvalidDataException("It is not a PNG file.");
            (width, height) = (SizeAt(16), SizeAt(20));
        }

        private sealed class PlatformSettings
        {
            public int m_TextureCompression = 1;
        }

        private sealed class SpriteSheet
        {
            public Slice[] m_Sprites = Array.Empty<Slice>();
            public NamedId[] m_NameFileIdTable = Array.Empty<NamedId>();
        }

        private sealed class NamedId
        {
            public string first = "";
            public long second;
        }

        /// <summary>Only the lengths of its lists mean anything here, so they all hold numbers.</summary>
        private sealed class Slice
        {
            public string m_Name = "";
            public Rect m_Rect;
            public int m_Alignment;
            public Vector2 m_Pivot;
            public Vector4 m_Border;
            public float m_TessellationDetail;
            public string m_SpriteID = "";
            public long m_InternalID;
            public int[] m_Outline = Array.Empty<int>(), m_PhysicsShape = Array.Empty<int>(), m_Bones = Array.Empty<int>(), m_Vertices = Array.Empty<int>();
            public int[] m_Indices = Array.Empty<int>(), m_Edges = Array.Empty<int>(), m_Weights = Array.Empty<int>();
        }
    }

    public class ModelImporter : AssetImporter
    {
        internal ModelImporter() { }

        public float globalScale { get => throw Alive(new DeclaredOnlyException()); set => throw Alive(new DeclaredOnlyException()); }
    }
}
