"""What a ship is made of and carries: its handling, joints, hold and side."""
