class Board {
  // Don't forget the moves.
  static int[][] MOVES = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  char[][] cells = new char[][] {
    {'.', '.', '1', '.', '.'},
    {'#', '.', '.', '.', '.'}, /* a wall */
    {'.', '2', '.', '.', '0'},
  };
}
