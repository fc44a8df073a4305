using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public class GridLayout : Behaviour
    {
        public enum CellLayout { Rectangle = 0, Hexagon = 1, Isometric = 2, IsometricZAsY = 3 }

        public enum CellSwizzle { XYZ = 0, YXZ = 2 }
    }

    public sealed class Grid : GridLayout
    {
        [field: SerializeField, SerializedAs("m_CellSize")] public Vector3 cellSize { get; set; } = Vector3.one;
        [field: SerializeField, SerializedAs("m_CellLayout")] public CellLayout cellLayout { get; set; }
        [field: SerializeField, SerializedAs("m_CellSwizzle")] public CellSwizzle cellSwizzle { get; set; }
    }
}

namespace UnityEngine.Tilemaps
{
    public abstract class TileBase : ScriptableObject { }

    public class Tile : TileBase
    {
        public enum ColliderType { None = 0, Sprite = 1, Grid = 2 }

        [field: SerializeField, SerializedAs("m_Sprite")] public Sprite? sprite { get; set; }
        [field: SerializeField, SerializedAs("m_ColliderType")] public ColliderType colliderType { get; set; } = ColliderType.Sprite;
    }

    public sealed class TilemapRenderer : Renderer
    {
        public enum SortOrder { BottomLeft = 0, TopRight = 3 }

        [field: SerializeField, SerializedAs("m_SortOrder")] public SortOrder sortOrder { get; set; }
    }

    /// <summary>It stores which tile each cell has, and asks no tile for its sprite.</summary>
    public sealed class Tilemap : GridLayout
    {
        [SerializeField] private List<Cell> m_Tiles = new List<Cell>();
        [SerializeField] private List<TileAsset> m_TileAssetArray = new List<TileAsset>();
        [SerializeField] private Vector3Int m_Origin;
        [SerializeField] private Vector3Int m_Size = new Vector3Int(0, 0, 1);

        [field: SerializeField, SerializedAs("m_TileAnchor")] public Vector3 tileAnchor { get; set; } = new Vector3(0.5f, 0.5f, 0);

        public BoundsInt cellBounds => new BoundsInt(m_Origin, m_Size);

        public TileBase? GetTile(Vector3Int position) => m_Tiles.Find(cell => cell.IsAt(position)) is { } found ? m_TileAssetArray[found.second.m_TileIndex].m_Data : null;

        public void SetTiles(Vector3Int[] positionArray, TileBase?[] tileArray)
        {
            foreach ((Vector3Int position, TileBase? tile) in positionArray.Zip(tileArray, (position, tile) => (position, tile)))
            {
                m_Tiles.RemoveAll(cell => cell.IsAt(position));
                if (tile == null)
                    continue;
                if (!m_TileAssetArray.Exists(asset => asset.m_Data == tile))
                    m_TileAssetArray.Add(new TileAsset { m_Data = tile });
                m_Tiles.Add(new Cell { first = position, second = { m_TileIndex = m_TileAssetArray.FindIndex(asset => asset.m_Data == tile) } });

                // The bounds only grow.
                var origin = new Vector3Int(Math.Min(m_Origin.x, position.x), Math.Min(m_Origin.y, position.y), 0);
                m_Size = new Vector3Int(Math.Max(m_Origin.x + m_Size.x, position.x + 1) - origin.x, Math.Max(m_Origin.y + m_Size.y, position.y + 1) - origin.y, 1);
                m_Origin = origin;
            }
        }

        public void ClearAllTiles() => (m_Tiles, m_TileAssetArray, m_Origin, m_Size) = (new List<Cell>(), new List<TileAsset>(), Vector3Int.zero, new Vector3Int(0, 0, 1));

        private struct CellData
        {
            public int m_TileIndex;
        }

        private sealed class Cell
        {
            public Vector3Int first;
            public CellData second;

            public bool IsAt(Vector3Int position) => (first.x, first.y, first.z) == (position.x, position.y, position.z);
        }

        private sealed class TileAsset
        {
            public TileBase? m_Data;
        }
    }
}
